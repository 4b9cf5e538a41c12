import { signal } from "@preact/signals";
import { PaintBucket } from "lucide-preact";
import { call } from "../api/client";
import { openNote } from "../state/drafts";
import { beginNote, changeOpenNote, reshapeOpenNote } from "../state/editing";
import { covers, cursor, lookAt, showHighlight } from "../state/hover";
import { stored } from "../state/stored";
import { titleOf } from "../state/wording";
import { words } from "../text/pointing";
import { askingAt, hoverFeature } from "./features";
import { paint } from "./painting";
import { choice, type Aim, type Option, type Tool } from "./tool";

const WAYS = ["feature", "tangent", "bucket", "brush", "eraser"] as const;
const way = signal<(typeof WAYS)[number]>("feature");
/** Degrees. */
const spread = stored("bucket-angle", 15);
/** The brush's diameter, in CSS pixels. */
const size = stored("brush-size", 32);

const isPainting = () => way.value === "brush" || way.value === "eraser";
const pointing = (): { spread?: number; tangent?: boolean } =>
  way.peek() === "bucket" ? { spread: spread.peek() } : way.peek() === "tangent" ? { tangent: true } : {};

/** The open region, if it follows from its place and so can be chosen in another way. */
function chosenRegion() {
  const open = openNote.peek();
  return open?.kind === "region" && !open.pointing.coverage && !isPainting() ? open : undefined;
}

function sliders(): Option[] {
  if (isPainting()) {
    const set = (value: number) => (size.value = value);
    return [{ type: "slider", label: words.region.size, value: size.value, min: 8, max: 120, unit: " px", set }];
  }
  const set = (value: number) => {
    spread.value = value;
    if (chosenRegion()) changeOpenNote({ pointing: pointing() });
  };
  const slider = {
    type: "slider",
    label: words.region.angle,
    value: spread.value,
    min: 1,
    max: 90,
    unit: "°",
    set,
  } as const;
  return way.value === "bucket" ? [slider] : [];
}

function hoverRegion({ sight, pixel }: Aim): void {
  const touch = sight.surface(pixel);
  if (!touch) {
    showHighlight(undefined);
    return;
  }
  const { place, normal } = touch;
  const chosen = pointing();
  // What a bucket fills depends on which way the surface faces where it is tipped.
  const facing = chosen.spread === undefined ? "" : normal.map((step) => Math.round(step * 20)).join();
  lookAt(place, {
    scope: `region ${JSON.stringify(chosen)} ${facing}`,
    holds: (finding) => covers(finding, place),
    async ask() {
      const { region: found } = await call("preview", { ...askingAt(place), kind: "region", ...chosen });
      const title = () => titleOf({ kind: "region", place, pointing: chosen, figure: { region: found } }) ?? "";
      return { coverage: found?.coverage, title };
    },
  });
}

const press = (aim: Aim) => (isPainting() ? paint(aim, size.peek() / 2, way.peek() === "eraser") : undefined);

export const region: Tool = {
  id: "region",
  label: words.tools.region,
  hint: () =>
    way.value === "eraser" && openNote.value?.kind !== "region" ? words.hints.nothingToErase : words.hints[way.value],
  icon: PaintBucket,
  key: "r",
  cursor: "crosshair",
  options: () => [
    choice(words.region.way, way.value, words.region, WAYS, (value) => {
      way.value = value;
      const open = chosenRegion();
      if (open) reshapeOpenNote({ ...open, pointing: pointing() });
    }),
    ...sliders(),
  ],
  hover(aim) {
    if (isPainting()) cursor.value = { ...aim.pixel, ring: size.peek() / 2 };
    else if (way.peek() === "feature") hoverFeature(aim);
    else hoverRegion(aim);
  },
  press,
  click(aim) {
    const touch = isPainting() ? undefined : aim.sight.surface(aim.pixel);
    if (touch) beginNote({ kind: "region", ...touch, pointing: pointing(), figure: {} });
    else press(aim)?.end(aim, false);
  },
};
