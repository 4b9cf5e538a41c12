// What a person is in the middle of typing. It is kept by version, so it survives a reload and a switch.

import { computed } from "@preact/signals";
import type { Place } from "../api/messages";
import { shownVersion } from "./project";
import { storedByKey } from "./stored";

/** `NOTE_CHARACTERS` in meshcue/contract/limits.py. */
export const NOTE_LIMIT = 4_000;

/** The server counts code points, where `length` counts UTF-16 units. */
export const noteLength = (note: string): number => Array.from(note).length;
export const fits = (note: string): boolean => noteLength(note) <= NOTE_LIMIT;

export interface OpenNote {
  place: Place;
  note: string;
  /** Set when an existing mark is being edited. */
  label?: string;
}

export const openNotes = storedByKey<OpenNote>("open-notes");
export const overallNotes = storedByKey<string>("overall-notes");
/** By the id of the submission whose echo they correct. */
export const corrections = storedByKey<string>("corrections");

export const openNote = computed(() => openNotes.get(shownVersion.value));
export const overallNote = computed(() => overallNotes.get(shownVersion.value) ?? "");
