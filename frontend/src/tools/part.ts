import { Component } from "lucide-preact";
import type { Spot } from "../api/pointing";
import { beginNote } from "../state/editing";
import { hover, showHighlight } from "../state/hover";
import { partName } from "../state/parts";
import { words } from "../text/pointing";
import type { Tool } from "./tool";

export function markPart(place: Spot): void {
  beginNote({ kind: "part", place, pointing: {}, figure: {} });
}

export const part: Tool = {
  id: "part",
  label: words.tools.part,
  hint: () => words.hints.part,
  icon: Component,
  key: "b",
  cursor: "crosshair",
  hover({ sight, pixel }) {
    const partId = sight.surface(pixel)?.place.part_id;
    if (partId === hover.peek()?.partId) return;
    showHighlight(partId === undefined ? undefined : { partId, whole: true, title: () => partName(partId) });
  },
  click({ sight, pixel }) {
    const touch = sight.surface(pixel);
    if (touch) markPart(touch.place);
  },
};
