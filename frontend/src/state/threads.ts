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
import { mayChange } from "./rights";
import { storedByKey } from "./stored";
import { write } from "./writing";

type Deed = Omit<Input<"reply">, "project" | "mark" | "version" | "text">;
type NewPlace = Omit<Input<"place_mark">, "project" | "mark" | "version">;

export const sentMarks = computed(
  () => new Map(savedMarks.value.filter(({ state }) => state !== "unsent").map((mark) => [mark.label, mark])),
);
/** By label. */
export const replyDrafts = storedByKey<string>("replies");
/** The writes that are under way. */
const changes = signal<{ mark: string; key: string }[]>([]);
let lastChange = Promise.resolve(true);

export const isChanging = (label: string): boolean => changes.value.some(({ mark }) => mark === label);

export const awaitsVerdict = ({ state }: ListedMark): boolean => state === "open" || state === "addressed";
export const isLost = (mark: ListedMark): boolean => !("point" in mark);

export function siteOf(mark: ListedMark): Site | undefined {
  if (!("point" in mark)) return undefined;
  const { part_id, point, normal, feature } = mark;
  return { part_id, point, normal, size: feature?.length ?? feature?.diameter };
}

/** Writes go in order. One that is asked for again before it is done, as by a double click, is applied once. */
function change(mark: string, what: object, act: () => Promise<unknown>): Promise<boolean> {
  const key = JSON.stringify(what);
  if (changes.peek().some((other) => other.mark === mark && other.key === key)) return Promise.resolve(false);
  const entry = { mark, key };
  changes.value = [...changes.peek(), entry];
  return (lastChange = lastChange.then(async () => {
    const answer = await act();
    changes.value = changes.peek().filter((other) => other !== entry);
    return answer !== undefined;
  }));
}

/** Whatever has been typed in the mark's reply box goes along, and stays there until it has arrived. */
export function reply(mark: string, deed: Deed = {}): Promise<boolean> {
  const version = shownVersion.peek();
  return change(mark, deed, async () => {
    const text = replyDrafts.get(mark) ?? "";
    if (!fits(text) || !(text.trim() || Object.keys(deed).length)) return undefined;
    const answer = await write("reply", { project, mark, version, text, ...deed });
    if (answer && replyDrafts.get(mark) === text) replyDrafts.set(mark, undefined);
    return answer;
  });
}

export function retract(mark: string, id: number): void {
  void change(mark, { id }, () => write("retract", { project, mark, reply: id }));
}

/** A newer mark that is not sent yet replaces the older one when it is. */
export function supersede(older: string, newer: ListedMark): void {
  if (newer.state !== "unsent") void reply(older, { state: "superseded", superseded_by: newer.label });
  else void change(older, newer, () => write("edit_mark", { project, mark: newer.label, supersedes: older }));
}

function putBack(mark: string, place: NewPlace): void {
  const version = shownVersion.peek();
  void change(mark, place, () => write("place_mark", { project, mark, version, ...place }));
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
  return mark && mayChange.value && isLost(mark) && !isClosed(mark) ? candidatesOf(mark) : [];
});
