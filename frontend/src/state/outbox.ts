// Writes wait here, in order and in storage, until the server has answered them. Each keeps its idempotency key, so
// sending it again after a dropped connection, after a reload or from a second tab applies it once.

import { batch, computed, effect, untracked } from "@preact/signals";
import { call, newKey } from "../api/client";
import { messageOf, refusedWith } from "../api/failure";
import type { Place } from "../api/messages";
import { project } from "../api/page";
import { text } from "../text";
import { report } from "./alert";
import { access, persistently } from "./connection";
import { corrections, overallNotes } from "./drafts";
import { refresh } from "./project";
import { storedForProject } from "./stored";

export type Write = { version: string } & (
  | { operation: "mark"; place: Place; note: string }
  | { operation: "edit_mark"; place: Place; note: string; label: string }
  | { operation: "delete_mark"; label: string }
  | { operation: "submit"; note: string; go_ahead: boolean; answers?: number }
);

/** A mark or an edit that the server refused stays, with its `refusal`, until the person has dealt with its text. */
export type Entry = Write & { key: string; refusal?: string };

export const outbox = storedForProject<Entry[]>("outbox", []);
/** The latest submission from this browser that found an agent waiting. */
export const wokeAgent = storedForProject<number | null>("woke", null);
export const submitting = computed(() => outbox.value.some((entry) => entry.operation === "submit"));

export function enqueue(write: Write): void {
  outbox.value = [...outbox.peek(), { ...write, key: newKey() }];
}

export function discard(key: string): void {
  outbox.value = outbox.peek().filter((entry) => entry.key !== key);
}

async function deliver(entry: Entry): Promise<void> {
  const { version, key } = entry;
  switch (entry.operation) {
    case "mark": {
      const { part_id, face, barycentric } = entry.place;
      await call("mark", { project, version, part_id, face, barycentric, note: entry.note }, { key });
      return;
    }
    case "edit_mark":
      await call("edit_mark", { project, version, mark: entry.label, note: entry.note }, { key });
      return;
    case "delete_mark":
      await call("delete_mark", { project, mark: entry.label }, { key });
      return;
    case "submit": {
      const { note, go_ahead, answers } = entry;
      const answer = await call("submit", { project, version, note, go_ahead, answers }, { key });
      if (answer.notifier.listening) wokeAgent.value = answer.submission.id;
    }
  }
}

/** A submission's text stays in its box until it has arrived. */
function settle(entry: Entry): void {
  if (entry.operation === "submit") {
    const [drafts, key] = entry.answers ? [corrections, String(entry.answers)] : [overallNotes, entry.version];
    if (drafts.get(key) === entry.note) drafts.set(key, undefined);
  }
  discard(entry.key);
}

function turnBack(entry: Entry, error: unknown): void {
  if (entry.operation === "submit" || entry.operation === "delete_mark") {
    discard(entry.key);
    report(error);
    return;
  }
  // A submission queued behind this mark would go without it.
  if (submitting.peek()) report(text.send.heldBack);
  outbox.value = outbox
    .peek()
    .filter((other) => other.operation !== "submit")
    .map((other) => (other.key === entry.key ? { ...other, refusal: messageOf(error) } : other));
}

const nextEntry = () => outbox.value.find((entry) => !entry.refusal);

async function drain(): Promise<void> {
  while (access.peek() === "granted") {
    const entry = nextEntry();
    if (!entry) return;
    try {
      await persistently(() => deliver(entry));
      await refresh();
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
