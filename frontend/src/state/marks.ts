// The shown version's marks as the person should see them: the server's, with the outbox laid over them.

import { computed, signal } from "@preact/signals";
import type { ListedMark, View } from "../api/messages";
import type { Spot } from "../api/pointing";
import { camera } from "./camera";
import { origins } from "./delivery";
import { openNote, type Form } from "./drafts";
import { NEW_MARK } from "./labels";
import { isOnModel } from "./layers";
import { outbox, type Entry } from "./outbox";
import type { Picture } from "./pictures";
import { savedDrafts, savedMarks, shownVersion } from "./project";
import { formOf } from "./saved";
import { restoreView } from "./view";
import { wishOf, type Wish } from "./wishes";

export interface ShownMark {
  /** Its label, or its key while it has none. */
  id: string;
  label?: string;
  /** Its draft's, once this browser has made or changed it. */
  key?: string;
  /** Missing for a mark from an earlier version that was not found on this one. */
  form?: Form;
  note: string;
  /** `theirs`: someone else has made it and not sent it. */
  state: "sent" | "unsent" | "saving" | "refused" | "theirs";
  view?: View;
  wish?: Wish;
  picture?: Picture;
  refusal?: string;
  /** As the server last gave it. */
  saved?: ListedMark;
}

export const selectedMark = signal<string | undefined>(undefined);

function shownOf(saved: ListedMark): ShownMark {
  const { label, note, requirement, attachment } = saved;
  const placed = "point" in saved ? saved : undefined;
  return {
    id: label,
    label,
    form: placed && formOf(placed),
    note: note ?? "",
    state: saved.state === "unsent" ? "unsent" : "sent",
    view: placed?.view ?? undefined,
    wish: requirement ? wishOf(requirement) : undefined,
    picture: attachment ?? undefined,
    saved,
  };
}

const fromServer = computed(() => savedMarks.value.map(shownOf));

const isNear = (one: Spot | undefined, other: Spot) =>
  one?.part_id === other.part_id && (other.face === undefined || one.face === other.face);

function overlay(marks: ShownMark[], entry: Entry): ShownMark[] {
  if (entry.operation === "submit" || entry.operation === "propose") return marks;
  if (entry.operation === "delete") return marks.filter((mark) => mark.key !== entry.draftKey);
  const { draft, refusal } = entry;
  const { key, note, view, wish, picture } = draft;
  const written = {
    key,
    form: draft,
    note,
    view,
    wish,
    picture,
    refusal,
    ...(refusal && { state: "refused" as const }),
  };
  // The server's copy can arrive a moment before the answer that tells its label.
  const isCopy = (mark: ShownMark) =>
    !refusal && !mark.key && mark.state === "unsent" && mark.note === note && isNear(mark.form?.place, draft.place);
  if (marks.some((mark) => mark.key === key)) {
    return marks.map((mark) => (mark.key === key ? { ...mark, ...written } : mark));
  }
  return marks.some(isCopy) ? marks : [...marks, { id: key, state: "saving", ...written }];
}

export const marks = computed(() => {
  const keys = new Map(origins.value.map(({ label, key }) => [label, key]));
  const keyed = fromServer.value.map((mark): ShownMark => ({ ...mark, key: keys.get(mark.id) }));
  return outbox.value.filter((entry) => entry.version === shownVersion.value).reduce(overlay, keyed);
});

export const unsentMarks = computed(() => marks.value.filter((mark) => mark.state !== "sent"));

export const othersDrafts = computed(() => {
  const known = new Set(savedMarks.value.map(({ label }) => label));
  return savedDrafts.value
    .filter(({ label }) => !known.has(label))
    .map((saved): ShownMark => ({ ...shownOf(saved), state: "theirs" }));
});

export const allMarks = computed(() => [...marks.value, ...othersDrafts.value]);
export const ghostedIds = computed(() => new Set(othersDrafts.value.map(({ id }) => id)));

/** What a drag would make of the open note or of a mark, until the pointer is lifted. */
export const dragged = signal<{ id: string; form: Form } | undefined>(undefined);

/** The id under which the open note is drawn. */
export const openId = computed(() => {
  const key = openNote.value?.key;
  return key && (marks.value.find((mark) => mark.key === key)?.id ?? NEW_MARK);
});

/** By id: what is drawn in the scene, with the open note and a drag in place of what they change. */
export const drawnForms = computed(() => {
  const forms = new Map(
    allMarks.value.flatMap(({ id, form, saved }) =>
      form && (isOnModel(saved) || id === selectedMark.value) ? [[id, form] as const] : [],
    ),
  );
  if (openId.value && openNote.value) forms.set(openId.value, openNote.value);
  if (dragged.value) forms.set(dragged.value.id, dragged.value.form);
  return forms;
});

/** Selects a mark, and looks at it as its author did. */
export function showMark({ id, view, form, saved }: ShownMark): void {
  selectedMark.value = id;
  // Part ids, and where the mark lies, belong to the version that it was made on.
  const carried = Boolean(saved?.carry ?? saved?.made_on);
  if (view) restoreView(carried ? { ...view, hidden: undefined } : view);
  if (form && (!view || carried)) camera.peek()?.reveal({ face: 0, barycentric: [1, 0, 0], ...form.place });
}
