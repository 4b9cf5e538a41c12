import { signal } from "@preact/signals";
import { Spline } from "lucide-preact";
import { call } from "../api/client";
import { openNote } from "../state/drafts";
import { beginNote, reshapeOpenNote } from "../state/editing";
import { lookAt, showHighlight } from "../state/hover";
import { unitsOfPart } from "../state/scene";
import { apart, distanceToPath } from "../state/vectors";
import { edgeTitle } from "../state/wording";
import { words } from "../text/pointing";
import { askingAt } from "./features";
import { choice, type Tool } from "./tool";

const REACHES = ["one", "chain"] as const;
const taken = signal<(typeof REACHES)[number]>("one");

const pointing = () => ({ tangent: taken.peek() === "chain" || undefined });

export const edge: Tool = {
  id: "edge",
  label: words.tools.edge,
  hint: () => words.hints.edge,
  icon: Spline,
  key: "e",
  cursor: "crosshair",
  needsSurface: true,
  options: () => [
    choice(words.edge.reach, taken.value, words.edge, REACHES, (value) => {
      taken.value = value;
      const open = openNote.peek();
      if (open?.kind === "edge") reshapeOpenNote({ ...open, pointing: pointing() });
    }),
  ],
  hover({ sight, pixel, reach }) {
    const place = sight.surfaceNear(pixel)?.place;
    if (!place) {
      showHighlight(undefined);
      return;
    }
    const near = (reach / 2) * sight.pixelSize(place);
    lookAt(place, {
      scope: `edge ${taken.peek()}`,
      lingers: true,
      holds: ({ outline, askedAt }) =>
        apart(askedAt.point, place.point) < near || distanceToPath(place.point, outline ?? []) < near,
      async ask() {
        const found = (await call("preview", { ...askingAt(place), kind: "edge", ...pointing() })).edge;
        return found ? { outline: found.outline, title: () => edgeTitle(found, unitsOfPart(place.part_id)) } : {};
      },
    });
  },
  click({ sight, pixel }) {
    const touch = sight.surfaceNear(pixel);
    if (touch) beginNote({ kind: "edge", ...touch, pointing: pointing(), figure: {} });
  },
};
