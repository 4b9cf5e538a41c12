import { computed } from "@preact/signals";
import type { SubmissionEntry } from "../api/messages";
import { text } from "../text";
import { report } from "./alert";
import { corrections, fits, openNote, overallNote } from "./drafts";
import { saveOpenNote } from "./editing";
import { unsentMarks } from "./marks";
import { enqueue, submitting } from "./outbox";
import { showPanel } from "./preferences";
import { shownVersion, status } from "./project";
import { mayChange } from "./rights";
import { storedForProject } from "./stored";

export const goAhead = storedForProject("go-ahead", false);

/** The person has begun something on the shown version, and has not sent it. */
export const inProgress = computed(
  () => openNote.value !== undefined || unsentMarks.value.length > 0 || overallNote.value.trim() !== "",
);

/** The person's unsent marks on the shown version, and their unsent replies on any. */
export const unsentCount = computed(() => unsentMarks.value.length + (status.value?.unsent_replies ?? 0));

export const canSend = computed(
  () => mayChange.value && (inProgress.value || unsentCount.value > 0) && !submitting.value,
);

export function send(): void {
  const version = shownVersion.peek();
  if (!canSend.peek() || version === undefined || !saveOpenNote()) return;
  showPanel("review", true);
  if (unsentMarks.peek().some((mark) => mark.state === "refused")) {
    report(text.send.heldBack);
  } else if (fits(overallNote.peek())) {
    enqueue({ operation: "submit", version, note: overallNote.peek(), go_ahead: goAhead.peek() });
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
