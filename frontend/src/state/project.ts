// The page's copy of what the server holds.

import { batch, computed, signal } from "@preact/signals";
import { callPages } from "../api/client";
import { refusedWith } from "../api/failure";
import type { ListedMark, Status, SubmissionEntry } from "../api/messages";
import { project } from "../api/page";
import { report } from "./alert";
import { access, persistently } from "./connection";

export const status = signal<Status | undefined>(undefined);
/** Newest first. */
export const submissions = signal<SubmissionEntry[]>([]);
/** The version that the page shows, or is loading. */
export const shownVersion = signal<string | undefined>(undefined);
export const agentName = computed(() => status.value?.agent_name ?? "");

const fetchedMarks = signal<{ version?: string; marks: ListedMark[] }>({ marks: [] });
/** On the shown version: every sent mark, and this person's unsent ones. */
export const savedMarks = computed(() =>
  fetchedMarks.value.version === shownVersion.value ? fetchedMarks.value.marks : [],
);

async function fetchMarks(version: string | undefined): Promise<ListedMark[]> {
  if (version === undefined) return [];
  const lists = await Promise.all([
    callPages("marks", { project, version, state: "unsent" }),
    callPages("marks", { project, version }),
  ]);
  // A mark that is sent between the two answers is in both.
  return [...new Map(lists.flat().flatMap((page) => page.marks.map((mark) => [mark.label, mark]))).values()];
}

async function fetchStatus(): Promise<Status> {
  try {
    const pages = await callPages("status", { project });
    return { ...pages[0], versions: pages.flatMap((page) => page.versions) };
  } catch (error) {
    if (refusedWith(error, "NOT_FOUND", "FORBIDDEN")) access.value = "gone";
    throw error;
  }
}

async function fetchAll(): Promise<void> {
  const version = shownVersion.peek();
  const [latest, sent, marks] = await Promise.all([
    fetchStatus(),
    callPages("submissions", { project }),
    fetchMarks(version),
  ]);
  batch(() => {
    fetchedMarks.value = { version, marks };
    submissions.value = sent.flatMap((page) => page.submissions);
    status.value = latest;
  });
}

let running: Promise<void> = Promise.resolve();
let next: Promise<void> | undefined;

/** Settles once the copy is no older than this call. A burst of calls shares one round of requests. */
export function refresh(): Promise<void> {
  next ??= running.then(() => {
    next = undefined;
    running = persistently(fetchAll).catch((error: unknown) => {
      if (access.peek() === "granted") report(error);
    });
    return running;
  });
  return next;
}
