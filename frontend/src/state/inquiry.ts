// Asks the server what the open note is on, so that the editor can name it and offer its dimensions.

import { computed, effect } from "@preact/signals";
import { call } from "../api/client";
import { project } from "../api/page";
import { placeInput, type Figure } from "../api/pointing";
import { persistently } from "./connection";
import { openNote, type Form } from "./drafts";
import { changeOpenNote } from "./editing";
import { shownVersion } from "./project";

/** A slider sends many values in a row. */
const SETTLE_MS = 30;

const question = computed(() => {
  if (!openNote.value) return undefined;
  const { key, kind, place, pointing } = openNote.value;
  if (kind === "measure" || kind === "part" || kind === "sketch") return undefined;
  return JSON.stringify([key, kind, place, pointing.tangent, pointing.spread, !pointing.coverage]);
});

function inquiries({ kind, place, pointing }: Form, version: string): (() => Promise<Figure>)[] {
  const at = { project, version, ...placeInput(place) };
  const { tangent, spread, radius, coverage } = pointing;
  const chosen = { tangent: tangent ?? undefined, spread: spread ?? undefined, radius: radius ?? undefined };
  const about = async () => {
    const { feature, thickness } = await call("feature", at);
    return { feature, thickness };
  };
  if (coverage || (kind !== "region" && kind !== "edge")) return [about];
  const extent = async () => {
    const { region, edge } = await call("preview", { ...at, kind, ...chosen });
    return { region, edge };
  };
  return [extent, about];
}

export function followOpenNote(): void {
  effect(() => {
    const [open, version] = [question.value && openNote.peek(), shownVersion.value];
    if (!open || version === undefined) return;
    const stop = new AbortController();
    const learn = (found: Figure) => {
      if (!stop.signal.aborted) changeOpenNote({ figure: { ...openNote.peek()?.figure, ...found } });
    };
    const timer = setTimeout(() => {
      // What the server refuses here it also refuses when the mark is saved, and that is shown.
      for (const ask of inquiries(open, version)) persistently(ask, stop.signal).then(learn, () => undefined);
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  });
}
