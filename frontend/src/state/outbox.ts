// Writes wait here, in order and in storage, until the server has answered them. Each keeps its idempotency key, so
// sending it again after a dropped connection, after a reload or from a second tab applies it once.

import { batch, computed, effect, untracked } from "@preact/signals";
import { call, newKey } from "../api/client";
import { messageOf, refusedWith } from "../api/failure";
import type { Values } from "../api/messages";
import { project } from "../api/page";
import { text } from "../text";
import { report } from "./alert";
import { access, persistently } from "./connection";
import { forgetOrigins, originOf, removeMark, saveMark, type Saving } from "./delivery";
import { corrections, overallNotes } from "./drafts";
import { forgetHistory } from "./history";
import { releasePicture, uploadPicture } from "./pictures";
import { baseOf } from "./previews";
import { refresh, shownVersion, type Part } from "./project";
import { storedForProject } from "./stored";

export type Write = { version: string } & (
  | ({ operation: "save" } & Saving)
  | { operation: "delete"; draftKey: string }
  | { operation: "propose"; values: Values }
  | { operation: "submit"; note: string; go_ahead: boolean; answers?: number }
);

/** A mark or an edit that the server refused stays, with its `refusal`, until the person has dealt with it. */
export type Entry = Write & { key: string; refusal?: string };

export const outbox = storedForProject<Entry[]>("writes", []);
/** The latest submission from this browser that found an agent waiting. */
export const wokeAgent = storedForProject<number | null>("woke", null);
export const submitting = computed(() => outbox.value.some((entry) => entry.operation === "submit"));

const draftKeyOf = (write: Write) =>
  write.operation === "save" ? write.draft.key : write.operation === "delete" ? write.draftKey : undefined;

/** It takes the place of a refused write for the same mark, none of which the server has. */
export function enqueue(write: Write): void {
  const others = outbox.peek().filter((entry) => !entry.refusal || draftKeyOf(entry) !== draftKeyOf(write));
  const replaces = others.length < outbox.peek().length;
  outbox.value = [...others, { ...write, ...(replaces && { kept: undefined }), key: newKey() }];
}

function discard(key: string): void {
  outbox.value = outbox.peek().filter((entry) => entry.key !== key);
}

/** The upload's id is stored, so that a repeated write is the very same one. */
async function withPicture(entry: Entry & Saving): Promise<Saving> {
  const { picture, key } = entry.draft;
  if (!picture || entry.attachment || (entry.kept?.picture && originOf(key))) return entry;
  entry.attachment = await uploadPicture(picture);
  outbox.value = outbox.peek().map((other) => (other.key === entry.key ? entry : other));
  return entry;
}

async function deliver(entry: Entry): Promise<void> {
  const { version, key } = entry;
  switch (entry.operation) {
    case "save":
      return saveMark(await withPicture(entry), key);
    case "delete":
      return removeMark(entry.draftKey, key);
    case "propose":
      await call("propose", { project, version, values: entry.values }, { key });
      return;
    case "submit": {
      const { note, go_ahead, answers } = entry;
      const answer = await call("submit", { project, version, note, go_ahead, answers }, { key });
      if (answer.notifier.listening) wokeAgent.value = answer.submission.id;
    }
  }
}

/** The version's marks have gone to the agent, so they can no longer be edited or undone. */
export function forgetSent(version: string): void {
  forgetOrigins((origin) => origin.version === version);
  forgetHistory(version);
}

/** A submission's text stays in its box until it has arrived. */
function settle(entry: Entry): void {
  if (entry.operation === "submit") {
    const [drafts, key] = entry.answers ? [corrections, String(entry.answers)] : [overallNotes, baseOf(entry.version)];
    if (drafts.get(key) === entry.note) drafts.set(key, undefined);
    forgetSent(entry.version);
  }
  if (entry.operation === "delete") forgetOrigins(({ key }) => key === entry.draftKey);
  if (entry.operation === "save") releasePicture(entry.draft.picture);
  discard(entry.key);
}

function turnBack(entry: Entry, error: unknown): void {
  if (entry.operation !== "save") {
    discard(entry.key);
    report(error);
    return;
  }
  // Its mark was sent or deleted elsewhere, so what was written can only become a new one.
  if (refusedWith(error, "CONFLICT", "NOT_FOUND")) forgetOrigins(({ key }) => key === entry.draft.key);
  const later = outbox.peek().slice(outbox.peek().findIndex(({ key }) => key === entry.key) + 1);
  if (later.some((other) => draftKeyOf(other) === entry.draft.key)) {
    // The person has changed or deleted it since, and that write must now carry all of it.
    discard(entry.key);
    outbox.value = outbox
      .peek()
      .map((other) => (draftKeyOf(other) === entry.draft.key ? { ...other, kept: undefined } : other));
    return;
  }
  // A submission queued behind this mark would go without it.
  if (submitting.peek()) report(text.send.heldBack);
  outbox.value = outbox
    .peek()
    .filter((other) => other.operation !== "submit")
    .map((other) => (other.key === entry.key ? { ...other, refusal: messageOf(error) } : other));
}

const CHANGED_BY: Record<Write["operation"], Part[]> = {
  save: ["own"],
  delete: ["own"],
  propose: ["build"],
  submit: ["status", "submissions", "own", "sent", "build"],
};

const nextEntry = () => outbox.value.find((entry) => !entry.refusal);

async function drain(): Promise<void> {
  while (access.peek() === "granted") {
    const entry = nextEntry();
    if (!entry) return;
    try {
      await persistently(() => deliver(entry));
      const elsewhere: Part[] = entry.version === shownVersion.peek() ? [] : ["status"];
      await refresh(...CHANGED_BY[entry.operation], ...elsewhere);
      batch(() => settle(entry));
    } catch (error) {
      if (!refusedWith(error, "UNAUTHENTICATED")) batch(() => turnBack(entry, error));
    }
  }
}

export function startOutbox(): void {
  let draining = Promise.resolve();
  effect(() => {
    if (nextEntry()) draining = untracked(() => draining.then(drain));
  });
}
