// Undo and redo, by version. A submission ends what can be undone there.

import { batch, computed, signal } from "@preact/signals";
import { shownVersion } from "./project";

export interface Step {
  undo(): void;
  redo(): void;
  /** It changes the open draft, and means nothing once that is closed. */
  inDraft?: boolean;
}

interface History {
  done: Step[];
  undone: Step[];
}

const EMPTY: History = { done: [], undone: [] };
const MOST_STEPS = 200;

const histories = signal(new Map<string | undefined, History>());
const history = computed(() => histories.value.get(shownVersion.value) ?? EMPTY);

function write(next: History, version = shownVersion.peek()): void {
  histories.value = new Map(histories.peek()).set(version, next);
}

export const canUndo = computed(() => history.value.done.length > 0);
export const canRedo = computed(() => history.value.undone.length > 0);

/** Takes the step, and remembers it. */
export function take(step: Step): void {
  batch(() => {
    step.redo();
    write({ done: [...history.peek().done.slice(-MOST_STEPS), step], undone: [] });
  });
}

export function undo(): void {
  const { done, undone } = history.peek();
  const step = done.at(-1);
  if (!step) return;
  batch(() => {
    write({ done: done.slice(0, -1), undone: [...undone, step] });
    step.undo();
  });
}

export function redo(): void {
  const { done, undone } = history.peek();
  const step = undone.at(-1);
  if (!step) return;
  batch(() => {
    write({ done: [...done, step], undone: undone.slice(0, -1) });
    step.redo();
  });
}

export function forgetDraftSteps(): void {
  const { done, undone } = history.peek();
  write({ done: done.filter((step) => !step.inDraft), undone: undone.filter((step) => !step.inDraft) });
}

export const forgetHistory = (version: string): void => write(EMPTY, version);
