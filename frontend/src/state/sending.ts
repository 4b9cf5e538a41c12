import { computed } from "@preact/signals";
import type { SubmissionEntry } from "../api/messages";
import { text } from "../text";
import { report } from "./alert";
import { origins } from "./delivery";
import { corrections, fits, openNote, overallNote } from "./drafts";
import { saveOpenNote } from "./editing";
import { unsentMarks } from "./marks";
import { enqueue, outbox, submitting } from "./outbox";
import { showPanel } from "./preferences";
import { baseOf } from "./previews";
import { baseVersion, proposal, shownVersion, status } from "./project";
import { awaitingPreview, proposedCount, queuedValues } from "./proposing";
import { mayChange } from "./rights";
import { storedForProject } from "./stored";

export const goAhead = storedForProject("go-ahead", false);

/** Of the shown version and its previews, the others on which the person has unsent marks. Send takes those too. */
export const markedElsewhere = computed(() => {
  const hasUnsent = (version: string) => status.value?.versions.some(({ name, unsent }) => name === version && unsent);
  const saved = origins.value.map(({ version }) => version).filter(hasUnsent);
  const saving = outbox.value.filter((entry) => entry.operation === "save" && !entry.refusal);
  return [...new Set([...saved, ...saving.map(({ version }) => version)])].filter(
    (version) => version !== shownVersion.value && baseOf(version) === baseVersion.value,
  );
});

/** The person has begun something on the shown version, and has not sent it. */
export const inProgress = computed(
  () =>
    openNote.value !== undefined ||
    unsentMarks.value.length > 0 ||
    overallNote.value.trim() !== "" ||
    proposedCount.value > 0 ||
    markedElsewhere.value.length > 0,
);

/** The person's unsent marks on the shown version, and their unsent replies on any. */
export const unsentCount = computed(() => unsentMarks.value.length + (status.value?.unsent_replies ?? 0));

export const canSend = computed(
  () => mayChange.value && (inProgress.value || unsentCount.value > 0) && !submitting.value,
);

/**
 * A submission is about one version, so there is one for each that is marked. Values go with their version or their
 * own preview; by themselves with the version, so that a preview which nobody marked stays out of the strip.
 */
function destinations(shown: string): string[] {
  const marked = [...markedElsewhere.peek(), ...(unsentMarks.peek().length ? [shown] : [])];
  const base = baseOf(shown);
  const carriers = [base, !queuedValues.peek() && proposal.peek()?.preview];
  const valuesLeft = proposedCount.peek() > 0 && !marked.some((version) => carriers.includes(version));
  return valuesLeft || !marked.length ? [...marked, base] : marked;
}

export function send(): void {
  const version = shownVersion.peek();
  if (!canSend.peek() || version === undefined || !saveOpenNote()) return;
  showPanel("review", true);
  if (unsentMarks.peek().some((mark) => mark.state === "refused")) {
    report(text.send.heldBack);
  } else if (fits(overallNote.peek())) {
    destinations(version).forEach((each, index) =>
      enqueue({ operation: "submit", version: each, note: index ? "" : overallNote.peek(), go_ahead: goAhead.peek() }),
    );
    awaitingPreview.value = undefined;
    // Leave to skip the confirmation is given for one submission at a time.
    goAhead.value = false;
  }
}

export function confirmEcho({ id, version }: SubmissionEntry): void {
  if (!submitting.peek()) enqueue({ operation: "submit", version, note: "", go_ahead: true, answers: id });
}

export function correctEcho({ id, version }: SubmissionEntry): void {
  const note = corrections.get(String(id)) ?? "";
  if (submitting.peek() || !note.trim() || !fits(note)) return;
  if (version === shownVersion.peek() && !saveOpenNote()) return;
  enqueue({ operation: "submit", version, note, go_ahead: false, answers: id });
}
