// Making, changing and deleting marks. Each change is a step that can be undone.

import { batch, signal } from "@preact/signals";
import { newKey } from "../api/client";
import { typedArrow } from "./arrows";
import { originOf, remember } from "./delivery";
import { fits, isDrawn, openNote, openNotes, type Draft, type Form, type OpenNote } from "./drafts";
import { forgetDraftSteps, take } from "./history";
import { selectedMark, type ShownMark } from "./marks";
import { enqueue, submitting } from "./outbox";
import { shownVersion } from "./project";
import { mayChange } from "./rights";
import { currentView } from "./view";
import { requirementOf } from "./wishes";

/** Counts the times that the open note could not be saved, so that its fields say why. */
export const failedSaves = signal(0);
/** The next click on the model moves the open note there. */
export const relocating = signal(false);

function setOpenNote(note: OpenNote | undefined): void {
  const version = shownVersion.peek();
  if (version !== undefined) openNotes.set(version, note);
}

/** For what is typed, which has the browser's own undo. */
export function changeOpenNote(changes: Partial<OpenNote>): void {
  const open = openNote.peek();
  if (open) setOpenNote({ ...open, ...changes });
}

const formIn = ({ kind, place, normal, pointing, figure }: Form): Form => ({ kind, place, normal, pointing, figure });

export function reshapeOpenNote(form: Form): void {
  const open = openNote.peek();
  if (!open) return;
  const [next, previous] = [
    { ...formIn(form), view: currentView(), typedDistance: undefined },
    { ...formIn(open), view: open.view, typedDistance: open.typedDistance },
  ];
  take({ redo: () => changeOpenNote(next), undo: () => changeOpenNote(previous), inDraft: true });
}

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

const contentOf = ({ place, pointing, note, wish, picture }: Draft) => [place, pointing, note, wish, picture];

function write(version: string, from: Draft | undefined, to: Draft | undefined): void {
  if (!to) {
    if (from) enqueue({ operation: "delete", version, draftKey: from.key });
    return;
  }
  const kept = from && {
    place: same(from.place, to.place),
    pointing: from.kind === to.kind && same(from.pointing, to.pointing),
    picture: same(from.picture, to.picture),
    wish: same(from.wish, to.wish),
    view: same(from.view, to.view),
    earlierNote: from.note,
  };
  enqueue({ operation: "save", version, draft: to, kept });
}

function replace(before: Draft | undefined, after: Draft | undefined): void {
  const version = shownVersion.peek();
  if (version === undefined) return;
  const go = (from: Draft | undefined, to: Draft | undefined) => () => {
    if (openNote.peek()?.key === (from ?? to)?.key) close();
    write(version, from, to);
  };
  take({ redo: go(before, after), undo: go(after, before) });
}

function close(): void {
  setOpenNote(undefined);
  forgetDraftSteps();
  failedSaves.value = 0;
  relocating.value = false;
}

const isSound = (open: OpenNote) =>
  fits(open.note) && !(open.wish && "fault" in requirementOf(open.wish)) && !("fault" in typedArrow(open));

/** False when something in it cannot be taken, and so it stays open. */
export function saveOpenNote(): boolean {
  const open = openNote.peek();
  if (!open) return true;
  if (!isSound(open)) {
    failedSaves.value++;
    return false;
  }
  const { key, note, view, wish, picture, before } = open;
  batch(() => {
    close();
    if (before && same(contentOf(before), contentOf(open))) return;
    // All of a painted region may have been erased.
    const isEmpty = open.pointing.coverage?.length === 0;
    if (before ?? !isEmpty) replace(before, isEmpty ? undefined : { ...formIn(open), key, note, view, wish, picture });
  });
  return true;
}

const isWorthKeeping = (open: OpenNote) =>
  Boolean(open.note || open.before || open.wish || open.picture || open.typedDistance) ||
  isDrawn(open) ||
  open.kind === "measure";

/** Undo opens it again, if anything was written or drawn. */
export function cancelOpenNote(): void {
  const open = openNote.peek();
  batch(() => {
    close();
    if (open && !open.before && isWorthKeeping(open)) take(opening(open, "undo"));
  });
}

/** The step that opens a note or, the other way round, that cancels it. */
function opening(open: OpenNote, when: "undo" | "redo") {
  let latest = open;
  const show = () => {
    if (saveOpenNote()) setOpenNote(latest);
  };
  const hide = () => {
    const shown = openNote.peek();
    if (shown?.key !== open.key) return;
    latest = shown;
    setOpenNote(undefined);
  };
  return when === "undo" ? { undo: show, redo: hide } : { undo: hide, redo: show, inDraft: true };
}

/** A note that is open already is saved first, unless nothing has been put into it. */
export function settleOpenNote(): boolean {
  const open = openNote.peek();
  if (open && isWorthKeeping(open)) return saveOpenNote();
  batch(close);
  return true;
}

export function beginNote(form: Form): boolean {
  if (!settleOpenNote()) return false;
  selectedMark.value = undefined;
  take(opening({ ...formIn(form), key: newKey(), note: "", view: currentView() }, "redo"));
  return true;
}

export const isEditable = (mark: ShownMark): boolean =>
  mark.state !== "sent" && mark.state !== "theirs" && mayChange.value && !submitting.value;

/** A mark that was made elsewhere gets its key here. */
function draftOf({ key = newKey(), label, form, note, view, wish, picture }: ShownMark): Draft | undefined {
  const version = shownVersion.peek();
  if (!form || version === undefined) return undefined;
  if (label !== undefined && !originOf(key)) remember({ key, version, label });
  return { ...formIn(form), pointing: originOf(key)?.pointing ?? form.pointing, key, note, view, wish, picture };
}

export function editMark(mark: ShownMark): void {
  if ((mark.key && openNote.peek()?.key === mark.key) || !settleOpenNote()) return;
  const before = draftOf(mark);
  if (before) take(opening({ ...before, before }, "redo"));
  selectedMark.value = mark.id;
}

export function moveMark(mark: ShownMark, form: Form): void {
  const before = draftOf(mark);
  if (before && isEditable(mark)) replace(before, { ...before, ...formIn(form), view: currentView() });
}

export function deleteMark(mark: ShownMark): void {
  const before = draftOf(mark);
  if (before) replace(before, undefined);
}
