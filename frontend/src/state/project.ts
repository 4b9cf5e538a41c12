// The page's copy of what the server holds.

import { batch, computed, signal } from "@preact/signals";
import { call, callPages } from "../api/client";
import { refusedWith } from "../api/failure";
import type { Build, ListedMark, Status, SubmissionEntry } from "../api/messages";
import { project } from "../api/page";
import { report } from "./alert";
import { access, persistently } from "./connection";
import { baseOf, noteBase } from "./previews";

export const status = signal<Status | undefined>(undefined);
/** Newest first. */
export const submissions = signal<SubmissionEntry[]>([]);
/** The version that the page shows, or is loading. */
export const shownVersion = signal<string | undefined>(undefined);
/** The shown version or, for a preview, the one that it is a preview of. */
export const baseVersion = computed(() => baseOf(shownVersion.value));
export const build = signal<(Build & { version: string }) | undefined>(undefined);
/** This person's unsent values, as the server has them. */
export const proposal = computed(
  () => (build.value?.version === baseVersion.value && build.value?.proposal) || undefined,
);
export const agentName = computed(() => status.value?.agent_name ?? "");

/** Sent marks wait for the server to find them on a new version, and the rest of the page waits only this long. */
const PATIENCE_MS = 1_000;

const FIGURES = ["region", "edge", "sketch", "measure"] as const;

interface MarksOn {
  version?: string;
  marks: ListedMark[];
}

const unsent = signal<MarksOn>({ marks: [] });
const sent = signal<MarksOn>({ marks: [] });
const theirs = signal<MarksOn>({ marks: [] });

export const marksLoaded = computed(() => [unsent, sent].every(({ value }) => value.version === shownVersion.value));
/** Other people's unsent marks on the shown version. */
export const savedDrafts = computed(() => stillUnsent(theirs.value));

/** A sent mark keeps its label for ever, so a list of unsent ones need not be fetched again after a submission. */
function stillUnsent({ version, marks }: MarksOn): ListedMark[] {
  const gone = new Set(sent.value.marks.map(({ label }) => label));
  return version === shownVersion.value ? marks.filter(({ label }) => !gone.has(label)) : [];
}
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

/** What is drawn is known by its object, so a figure that comes back unchanged must stay the same one. */
function withKnownFigures(marks: ListedMark[]): ListedMark[] {
  const known = new Map([...savedMarks.peek(), ...savedDrafts.peek()].map((mark) => [mark.label, mark]));
  return marks.map((mark) => {
    const old = known.get(mark.label);
    if (!old || !("point" in old) || !("point" in mark)) return mark;
    const unchanged = FIGURES.filter((field) => JSON.stringify(old[field]) === JSON.stringify(mark[field]));
    return { ...mark, ...Object.fromEntries(unchanged.map((field) => [field, old[field]])) };
  });
}

async function fetchMarks(version: string | undefined, state?: "unsent"): Promise<MarksOn> {
  const pages = version === undefined ? [] : await callPages("marks", { project, version, state, geometry: true });
  return { version, marks: withKnownFigures(pages.flatMap((page) => page.marks)) };
}

async function fetchBuild(version: string | undefined) {
  return version === undefined ? undefined : { ...(await call("build_status", { project, version })), version };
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

const unsentOn = (version: string | undefined) => status.peek()?.versions.find(({ name }) => name === version)?.unsent;

/** Sets the shown version's count of unsent marks from the page's lists, which spares a request for the status. */
function recount(): void {
  const [own, known] = [unsent.peek(), status.peek()];
  if (!known || own.version !== shownVersion.peek()) return;
  const counted = stillUnsent(own).length + savedDrafts.peek().length;
  const versions = known.versions.map((each) => (each.name === own.version ? { ...each, unsent: counted } : each));
  status.value = { ...known, versions };
}

let fetchingDrafts = false;

/** Only other people's unsent marks. */
export const refreshDrafts = coalesced(async () => {
  const version = shownVersion.peek();
  fetchingDrafts = true;
  try {
    const pages = version === undefined ? [] : await callPages("drafts", { project, version, geometry: true });
    batch(() => {
      theirs.value = { version, marks: withKnownFigures(pages.flatMap((page) => page.marks)) };
      recount();
    });
  } finally {
    fetchingDrafts = false;
  }
});

/** Someone else's unsent mark, as the socket brought it. */
export function takeDraft(version: string, mark: ListedMark): void {
  if (version !== shownVersion.peek()) return;
  // An answer that is on its way may be older, and would replace it.
  if (fetchingDrafts || !marksLoaded.peek()) {
    void refreshDrafts();
    return;
  }
  const known = savedDrafts.peek();
  const marks = known.some(({ label }) => label === mark.label)
    ? known.map((each) => (each.label === mark.label ? mark : each))
    : [...known, mark];
  batch(() => {
    theirs.value = { version, marks };
    recount();
  });
}

const PARTS = ["status", "submissions", "unsent", "sent", "build"] as const;
/** Each costs one request. `own` is `unsent` where only this person's marks have changed. */
export type Part = (typeof PARTS)[number] | "own";

const stale = new Set<Part>();
/** The latest event that changed the status. An answer that already includes it spares the next request. */
let statusEvent = 0;

async function fetchParts(parts: Set<Part>): Promise<void> {
  const version = shownVersion.peek();
  if (statusEvent > (status.peek()?.event ?? 0)) parts.add("status");
  const hasNoUnsent = !parts.has("status") && !parts.has("own") && unsentOn(version) === 0;
  const [latest, pages, marks, built] = await Promise.all([
    parts.has("status") && fetchStatus(),
    parts.has("submissions") && callPages("submissions", { project }),
    (parts.has("unsent") || parts.has("own")) && (hasNoUnsent ? { version, marks: [] } : fetchMarks(version, "unsent")),
    parts.has("build") && fetchBuild(baseVersion.peek()),
    parts.has("sent") && Promise.race([refreshSentMarks(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]),
  ]);
  batch(() => {
    if (marks) unsent.value = marks;
    if (pages) submissions.value = pages.flatMap((page) => page.submissions);
    if (built) build.value = built;
    if (built && built.proposal?.preview) noteBase(built.proposal.preview, built.version);
    if (latest) status.value = latest;
    else if (parts.has("own")) recount();
  });
  if (!marks || !parts.has("unsent")) return;
  // Someone who works alone never has to ask.
  if ((unsentOn(version) ?? 0) > marks.marks.length || theirs.peek().marks.length) await refreshDrafts();
}

const catchUp = coalesced(async () => {
  const parts = new Set(stale);
  stale.clear();
  try {
    await fetchParts(parts);
  } catch (error) {
    for (const part of parts) stale.add(part);
    throw error;
  }
});

/** Settles once these parts of the copy, or else all of them, are no older than this call. */
export function refresh(...parts: Part[]): Promise<void> {
  for (const part of parts.length ? parts : PARTS) stale.add(part);
  return catchUp();
}

/** For the parts that the event with this number has changed. */
export function refreshAfter(event: number, parts: readonly Part[] = PARTS): void {
  for (const part of parts) {
    if (part === "status") statusEvent = event;
    else stale.add(part);
  }
  void catchUp();
}
