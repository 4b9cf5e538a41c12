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

/** Sent marks wait for the server to find them on a new version, and the rest of the page waits only this long. */
const PATIENCE_MS = 1_000;

interface MarksOn {
  version?: string;
  marks: ListedMark[];
}

const unsent = signal<MarksOn>({ marks: [] });
const sent = signal<MarksOn>({ marks: [] });
const theirs = signal<MarksOn>({ marks: [] });

export const marksLoaded = computed(() => [unsent, sent].every(({ value }) => value.version === shownVersion.value));
/** Other people's unsent marks on the shown version. */
export const savedDrafts = computed(() => (theirs.value.version === shownVersion.value ? theirs.value.marks : []));
export const shownStatus = computed(() => status.value?.versions.find(({ name }) => name === shownVersion.value));
/** Someone has approved the shown version or requested changes, whether or not that counts. */
export const isDecidedOn = computed(
  () =>
    Boolean(shownStatus.value?.approval) ||
    submissions.value.some(({ version, decision }) => decision && version === shownVersion.value),
);

/** On the shown version: every sent mark, and this person's unsent ones. */
export const savedMarks = computed(() => {
  const lists = [unsent.value, sent.value].filter(({ version }) => version === shownVersion.value);
  // A mark that is sent between the two answers is in both.
  return [...new Map(lists.flatMap(({ marks }) => marks.map((mark) => [mark.label, mark]))).values()];
});

async function fetchMarks(version: string | undefined, state?: "unsent"): Promise<MarksOn> {
  const pages = version === undefined ? [] : await callPages("marks", { project, version, state, geometry: true });
  return { version, marks: pages.flatMap((page) => page.marks) };
}

/** Someone who works alone never has to ask. */
async function fetchDrafts({ versions }: Status, { version, marks: own }: MarksOn): Promise<MarksOn> {
  const everyones = versions.find(({ name }) => name === version)?.unsent ?? 0;
  const pages = everyones > own.length ? await callPages("drafts", { project, version, geometry: true }) : [];
  return { version, marks: pages.flatMap((page) => page.marks) };
}

function reportFailure(error: unknown): void {
  if (access.peek() === "granted") report(error);
}

/** Each call settles after a run of `task` that began no earlier. A burst of calls shares one run. */
function coalesced(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      return (running = persistently(task).catch(reportFailure));
    }));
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

const refreshSentMarks = coalesced(async () => {
  sent.value = await fetchMarks(shownVersion.peek());
});

/** Only who is here, which changes several times as a page loads. */
export const refreshPresence = coalesced(async () => {
  const { present, notifier } = await fetchStatus();
  const known = status.peek();
  if (known) status.value = { ...known, present, notifier };
});

/** Settles once the copy is no older than this call. */
export const refresh = coalesced(async () => {
  const [latest, pages, marks] = await Promise.all([
    fetchStatus(),
    callPages("submissions", { project }),
    fetchMarks(shownVersion.peek(), "unsent"),
    Promise.race([refreshSentMarks(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]),
  ]);
  const drafts = await fetchDrafts(latest, marks);
  batch(() => {
    unsent.value = marks;
    theirs.value = drafts;
    submissions.value = pages.flatMap((page) => page.submissions);
    status.value = latest;
  });
});
