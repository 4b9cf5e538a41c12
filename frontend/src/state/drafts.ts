// What a person is in the middle of typing or drawing. It is kept by version, so it survives a reload and a switch.

import { computed } from "@preact/signals";
import type { Point, View } from "../api/messages";
import type { Figure, Kind, Pointing, Spot } from "../api/pointing";
import type { Picture } from "./pictures";
import { baseVersion, shownVersion } from "./project";
import { mayChange } from "./rights";
import { storedByKey } from "./stored";
import type { Wish } from "./wishes";

/** `NOTE_CHARACTERS` in meshcue/contract/limits.py. */
export const NOTE_LIMIT = 4_000;

/** The server counts code points, where `length` counts UTF-16 units. */
export const noteLength = (note: string): number => Array.from(note).length;
export const fits = (note: string): boolean => noteLength(note) <= NOTE_LIMIT;

/** Where a mark is and what it covers. */
export interface Form {
  kind: Kind;
  place: Spot;
  /** Of the surface at `place`. */
  normal?: Point;
  pointing: Pointing;
  figure: Figure;
}

/** All that is needed to make a mark, or to make it again. */
export interface Draft extends Form {
  /** Stays with the mark when undo brings it back under another label. */
  key: string;
  note: string;
  view?: View;
  wish?: Wish;
  picture?: Picture;
}

export interface OpenNote extends Draft {
  /** The mark as it was saved, when one is being edited. */
  before?: Draft;
  /** An arrow's distance, once the person has typed in its field. */
  typedDistance?: string;
}

export const openNotes = storedByKey<OpenNote>("open-drafts");
/** A version shares its text with its previews. */
export const overallNotes = storedByKey<string>("overall-notes");
/** By the id of the submission whose echo they correct. */
export const corrections = storedByKey<string>("corrections");

export const openNote = computed(() => (mayChange.value ? openNotes.get(shownVersion.value) : undefined));
export const overallNote = computed(() => overallNotes.get(baseVersion.value) ?? "");

/** Strokes are added to these for as long as the note is open. */
export const isDrawn = ({ pointing }: Form): boolean => Boolean(pointing.sketch ?? pointing.coverage);
