// What a person does with a mark that has been sent.

import { computed, signal } from "@preact/signals";
import type { ListedMark } from "../api/messages";
import { project } from "../api/page";
import type { Input } from "../api/routes";
import { threadWords } from "../text/threads";
import { fits } from "./drafts";
import { isClosed } from "./layers";
import { selectedMark } from "./marks";
import { placeWanted, type Beacon, type Site } from "./places";
import { savedMarks, shownVersion } from "./project";
import { storedByKey } from "./stored";
import { write } from "./writing";

type Deed = Omit<Input<"reply">, "project" | "mark" | "version" | "text">;
type NewPlace = Omit<Input<"place_mark">, "project" | "mark" | "version">;

export const sentMarks = computed(
  () => new Map(savedMarks.value.filter(({ state }) => state !== "unsent").map((mark) => [mark.label, mark])),
);
/** By label. */
export const replyDrafts = storedByKey<string>("replies");
/** The labels of the marks that a write is under way for. */
export const changing = signal<string[]>([]);

export const awaitsVerdict = ({ state }: ListedMark): boolean => state === "open" || state === "addressed";
export const isLost = (mark: ListedMark): boolean => !("point" in mark);

export function siteOf(mark: ListedMark): Site | undefined {
  if (!("point" in mark)) return undefined;
  const { part_id, point, normal, feature } = mark;
  return { part_id, point, normal, size: feature?.length ?? feature?.diameter };
}

async function change(label: string, act: () => Promise<unknown>): Promise<boolean> {
  if (changing.peek().includes(label)) return false;
  changing.value = [...changing.peek(), label];
  const done = await act();
  changing.value = changing.peek().filter((other) => other !== label);
  return done !== undefined;
}

/** Whatever has been typed in the mark's reply box goes along, and stays there until it has arrived. */
export async function reply(mark: string, deed: Deed = {}): Promise<boolean> {
  const text = replyDrafts.get(mark) ?? "";
  if (!fits(text) || !(text.trim() || Object.keys(deed).length)) return false;
  const done = await change(mark, () => write("reply", { project, mark, version: shownVersion.peek(), text, ...deed }));
  if (done && replyDrafts.get(mark) === text) replyDrafts.set(mark, undefined);
  return done;
}

export function retract(mark: string, id: number): void {
  void change(mark, () => write("retract", { project, mark, reply: id }));
}

/** A newer mark that is not sent yet replaces the older one when it is. */
export function supersede(older: string, newer: ListedMark): void {
  if (newer.state !== "unsent") void reply(older, { state: "superseded", superseded_by: newer.label });
  else void change(older, () => write("edit_mark", { project, mark: newer.label, supersedes: older }));
}

export function putBack(mark: string, place: NewPlace): void {
  void change(mark, () => write("place_mark", { project, mark, version: shownVersion.peek(), ...place }));
}

export function askWhereItBelongs(mark: string): void {
  placeWanted.value = { prompt: threadWords.askPlace(mark), take: ({ anchor }) => putBack(mark, anchor) };
}

export const candidatesOf = ({ label, carry }: ListedMark): Beacon[] =>
  (carry?.candidates ?? []).map(({ part_id, point }, index) => ({
    id: `${label} ${index}`,
    part_id,
    point,
    caption: `${label}${index + 1}`,
    name: threadWords.putBackAt(label, index + 1),
    choose: () => putBack(label, { part_id, point }),
  }));

/** Of the selected mark, while it is lost. */
export const offeredCandidates = computed(() => {
  const mark = sentMarks.value.get(selectedMark.value ?? "");
  return mark && isLost(mark) && !isClosed(mark) ? candidatesOf(mark) : [];
});
