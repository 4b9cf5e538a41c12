// Turns drafts into calls, and remembers which label each was given.

import { call } from "../api/client";
import { project } from "../api/page";
import { placeInput, type Pointing } from "../api/pointing";
import type { Input } from "../api/routes";
import type { Draft } from "./drafts";
import { storedForProject } from "./stored";
import { requirementOf } from "./wishes";

interface Origin {
  key: string;
  version: string;
  label: string;
  /** A measurement's things, which its mark gives back only as what they were taken to mean. */
  pointing?: Pointing;
}

export const origins = storedForProject<Origin[]>("origins", []);

export const originOf = (key: string): Origin | undefined => origins.value.find((origin) => origin.key === key);

export function remember(origin: Origin): void {
  // The label of a deleted mark is given again.
  const others = origins.peek().filter(({ key, label }) => key !== origin.key && label !== origin.label);
  origins.value = [...others, origin];
}

export function forgetOrigins(isGone: (origin: Origin) => boolean): void {
  origins.value = origins.peek().filter((origin) => !isGone(origin));
}

export interface Saving {
  version: string;
  draft: Draft;
  /** What an edit leaves alone, and so must not send: it may have been changed in another tab. */
  kept?: { place: boolean; pointing: boolean; picture: boolean; wish: boolean; view: boolean; earlierNote: string };
  /** The picture's upload id, once it has one. */
  attachment?: string;
}

export async function saveMark({ version, draft, kept, attachment }: Saving, key: string): Promise<void> {
  const { kind, note, view, wish, place, pointing } = draft;
  const stated = wish && requirementOf(wish);
  if (stated && "fault" in stated) throw new Error(stated.fault);
  const form = { kind, ...placeInput(place), ...pointing };
  let label = originOf(draft.key)?.label;
  if (label === undefined) {
    // Parts of a draft come from answers, whose types allow null although empty fields are left out.
    const whole = { project, version, note, view, attachment, requirement: stated, ...form };
    label = (await call("mark", whole as Input<"mark">, { key })).mark.label;
  } else {
    const moved = kept?.pointing ? !kept.place && placeInput(place) : form;
    const changes = {
      ...moved,
      ...(note !== kept?.earlierNote && { note, earlier_note: kept?.earlierNote }),
      ...(!kept?.view && { view }),
      ...(!kept?.wish && { requirement: stated, remove_requirement: !stated }),
      ...(!kept?.picture && { attachment, remove_attachment: !draft.picture }),
    };
    // A key of its own: after a reload, a write that made the mark is repeated as an edit.
    await call("edit_mark", { project, version, mark: label, ...changes } as Input<"edit_mark">, {
      key: `${key}-edit`,
    });
  }
  remember({ key: draft.key, version, label, pointing: kind === "measure" ? pointing : undefined });
}

export async function removeMark(draftKey: string, key: string): Promise<void> {
  const mark = originOf(draftKey)?.label;
  if (mark !== undefined) await call("delete_mark", { project, mark }, { key });
}
