// The shown version's marks as the person should see them: the server's, with the outbox laid over them.

import { batch, computed, signal } from "@preact/signals";
import type { Place } from "../api/messages";
import { fits, openNote, openNotes, type OpenNote } from "./drafts";
import { discard, enqueue, outbox, type Entry } from "./outbox";
import { savedMarks, shownVersion } from "./project";

export interface ShownMark {
  /** Its label, or its outbox key while it has none. */
  id: string;
  label?: string;
  /** Missing for a mark from an earlier version that was not found on this one. */
  place?: Place;
  note: string;
  state: "sent" | "unsent" | "saving" | "refused";
  author?: string;
  part?: string;
  refusal?: string;
}

export const selectedMark = signal<string | undefined>(undefined);

const placeOf = ({ part_id, face, barycentric, point }: Place): Place => ({ part_id, face, barycentric, point });

const samePlace = (one: Place | undefined, other: Place) =>
  one?.part_id === other.part_id &&
  one.face === other.face &&
  one.barycentric.every((weight, corner) => Math.abs(weight - (other.barycentric[corner] ?? 0)) < 1e-5);

function overlay(marks: ShownMark[], entry: Entry): ShownMark[] {
  if (entry.operation === "submit") return marks;
  if (entry.operation === "delete_mark") return marks.filter((mark) => mark.label !== entry.label);
  const { key: id, place, note, refusal } = entry;
  if (refusal) return [...marks, { id, place, note, refusal, state: "refused" }];
  if (entry.operation === "edit_mark") {
    return marks.map((mark) => (mark.label === entry.label ? { ...mark, note } : mark));
  }
  // The server's copy arrives a moment before the entry leaves the outbox.
  const arrived = marks.some((mark) => mark.state === "unsent" && mark.note === note && samePlace(mark.place, place));
  return arrived ? marks : [...marks, { id, place, note, state: "saving" }];
}

export const marks = computed(() => {
  const saved = savedMarks.value.map((mark): ShownMark => {
    const { label, author, note } = mark;
    const state = mark.state === "unsent" ? "unsent" : "sent";
    const where = "point" in mark && { part: mark.part, place: placeOf(mark) };
    return { id: label, label, state, author, note: note ?? "", ...where };
  });
  return outbox.value.filter((entry) => entry.version === shownVersion.value).reduce(overlay, saved);
});

export const unsentMarks = computed(() => marks.value.filter((mark) => mark.state !== "sent"));

export function setOpenNote(note: OpenNote | undefined): void {
  const version = shownVersion.peek();
  if (version !== undefined) openNotes.set(version, note);
}

/** False when the note is too long, and so stays open. */
export function saveOpenNote(): boolean {
  const [open, version] = [openNote.peek(), shownVersion.peek()];
  if (!open || version === undefined) return true;
  const { place, note, label } = open;
  if (!fits(note)) return false;
  batch(() => {
    enqueue(
      label ? { operation: "edit_mark", version, place, note, label } : { operation: "mark", version, place, note },
    );
    setOpenNote(undefined);
  });
  return true;
}

/** A note that is open already is saved first, unless it is a new one without text: then the pin just moves. */
export function beginNote(next: OpenNote): boolean {
  const open = openNote.peek();
  if ((open?.note || open?.label) && !saveOpenNote()) return false;
  setOpenNote(next);
  selectedMark.value = next.label;
  return true;
}

export function editMark({ id, place, note, label, state }: ShownMark): void {
  if (!place || (label !== undefined && openNote.peek()?.label === label)) return;
  if (beginNote({ place, note, label }) && state === "refused") discard(id);
}

export function deleteMark({ id, label }: ShownMark): void {
  const version = shownVersion.peek();
  if (label === undefined || version === undefined) {
    discard(id);
    return;
  }
  if (openNote.peek()?.label === label) setOpenNote(undefined);
  enqueue({ operation: "delete_mark", version, label });
}
