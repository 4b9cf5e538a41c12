// A finding or a change becomes a mark in one click.

import { signal } from "@preact/signals";
import { project } from "../api/page";
import type { Site } from "./places";
import { savedMarks, shownVersion } from "./project";
import { scene } from "./scene";
import { write } from "./writing";

/** Labels by version, place and note. One that is empty is on its way. */
const made = signal<Record<string, string | undefined>>({});

const keyOf = ({ part_id, point }: Site, note: string) => JSON.stringify([shownVersion.value, part_id, point, note]);

function fileOfPart(partId: number): string | undefined {
  const { files = [], version } = scene.peek() ?? {};
  return version?.model.files[files.findLastIndex((file) => file.first_part_id <= partId)]?.name;
}

/** The label of the mark that was made of it, for as long as that mark exists. */
export function markMadeOf(site: Site, note: string): string | undefined {
  const label = made.value[keyOf(site, note)];
  return savedMarks.value.find((mark) => mark.label === label)?.label;
}

export async function makeMarkOf(site: Site, note: string): Promise<boolean> {
  const key = keyOf(site, note);
  if (made.peek()[key] === "" || markMadeOf(site, note)) return true;
  made.value = { ...made.peek(), [key]: "" };
  const { part_id, point, gone } = site;
  const on = gone ? { file: fileOfPart(part_id) } : { part_id };
  const answer = await write("mark", { project, version: shownVersion.peek(), point, note, ...on });
  made.value = { ...made.peek(), [key]: answer?.mark.label };
  return answer !== undefined;
}
