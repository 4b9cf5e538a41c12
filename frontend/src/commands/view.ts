import { Boxes, House, Scan, ScanEye, Slice } from "lucide-preact";
import { MOUSE_SCHEMES, type SchemeName } from "../mouse-schemes";
import { camera, HEADINGS, type StandardView } from "../state/camera";
import { savePicture } from "../state/exporting";
import { chosenUnit, displayUnit } from "../state/lengths";
import type { OutlineRow } from "../state/outline";
import * as parts from "../state/parts";
import { gridShown, mouseScheme, orthographic, shading, showPanel } from "../state/preferences";
import { markable } from "../state/scene";
import { cutAlong, flipSection, wantedFace } from "../state/section";
import { explode, explodeOpen, section } from "../state/view";
import { sideTab } from "../state/side-tab";
import { text } from "../text";
import type { Command } from "./command";

type Draft = Omit<Command, "group">;

const ORBIT_STEP = Math.PI / 12;
const ZOOM_STEP = 1.25;
const USUAL_EXPLOSION = 0.8;
const words = text.commands;

const toggle = (state: { value: boolean }) => ({ run: () => (state.value = !state.value), pressed: () => state.value });

const askForFace = (purpose: "section" | "look") => ({
  run: () => (wantedFace.value = wantedFace.value === purpose ? undefined : purpose),
  pressed: () => wantedFace.value === purpose,
});

const standardViews = (Object.keys(HEADINGS) as StandardView[]).map((view, index) => ({
  id: view,
  label: words.views[view],
  key: String(index),
  run: () => camera.value?.fit(HEADINGS[view]),
  ...(view === "home" && { icon: House, bar: "rail" as const }),
}));

const cameraCommands: Draft[] = [
  ...standardViews,
  { id: "fit", label: words.fit, key: "f", icon: Scan, bar: "rail", run: () => camera.value?.fit() },
  { id: "look", label: words.look, key: "n", icon: ScanEye, bar: "rail", ...askForFace("look") },
];

const exploded = () => explodeOpen.value || explode.value > 0;

const insideCommands: Draft[] = [
  {
    id: "section",
    label: words.section,
    key: "s",
    shift: true,
    icon: Slice,
    bar: "rail",
    run: () => (section.value ? (section.value = undefined) : cutAlong()),
    pressed: () => section.value !== undefined,
  },
  { id: "section-face", label: words.sectionAtFace, key: "n", shift: true, ...askForFace("section") },
  { id: "flip", label: words.flip, key: "l", shift: true, run: flipSection },
  {
    id: "explode",
    label: words.explode,
    key: "x",
    shift: true,
    icon: Boxes,
    bar: "rail",
    run() {
      explodeOpen.value = !exploded();
      explode.value = explodeOpen.value ? USUAL_EXPLOSION : 0;
      camera.value?.fit();
    },
    pressed: exploded,
    enabled: () => parts.partCount.value > 1,
  },
];

/** Its key, pressed again, goes back to the usual look. */
const shadingCommand = (id: typeof shading.value, key: string): Draft => ({
  id,
  label: words.shading[id],
  key,
  bar: "shading",
  run: () => (shading.value = shading.value === id ? "edges" : id),
  pressed: () => shading.value === id,
});

const SCHEME_NAMES = Object.keys(MOUSE_SCHEMES) as SchemeName[];

const displayCommands: Draft[] = [
  shadingCommand("edges", "7"),
  shadingCommand("shaded", "8"),
  shadingCommand("wireframe", "w"),
  shadingCommand("xray", "x"),
  { id: "orthographic", label: words.orthographic, key: "o", bar: "display", ...toggle(orthographic) },
  { id: "color-by-part", label: words.colorByPart, key: "c", bar: "display", ...toggle(parts.colorByPart) },
  { id: "grid", label: words.grid, key: "g", shift: true, bar: "display", ...toggle(gridShown) },
  {
    id: "inches",
    label: words.inches,
    key: "u",
    shift: true,
    bar: "display",
    run: () => (chosenUnit.value = displayUnit.value === "mm" ? "in" : "mm"),
    pressed: () => displayUnit.value === "in",
  },
  { id: "picture", label: words.picture, key: "i", shift: true, bar: "display", run: savePicture },
  {
    id: "mouse",
    label: words.nextMouse,
    key: "m",
    shift: true,
    run: () => (mouseScheme.value = SCHEME_NAMES[SCHEME_NAMES.indexOf(mouseScheme.value) + 1] ?? "default"),
  },
];

const onSelection = (act: (row: OutlineRow) => void) => ({
  run: () => parts.selectedRow.value && act(parts.selectedRow.value),
  enabled: () => parts.selectedRow.value !== undefined,
});

const partCommands: Draft[] = [
  {
    id: "search",
    label: text.parts.search,
    key: "/",
    run() {
      sideTab.value = "parts";
      showPanel("parts", true);
      parts.searchWanted.value = true;
    },
  },
  { id: "hide", label: words.hide, key: "h", ...onSelection(parts.toggleHidden) },
  { id: "isolate", label: words.isolate, key: "i", ...onSelection(parts.toggleIsolated) },
  { id: "ghost", label: words.ghost, key: "h", shift: true, ...onSelection(parts.toggleGhost) },
  {
    id: "fit-selection",
    label: words.fitSelection,
    key: "f",
    shift: true,
    ...onSelection(() => camera.value?.fitSelection()),
  },
  { id: "show-all", label: words.showAll, key: "a", run: parts.showAllParts },
];

const orbits = (
  [
    [words.orbit.left, "ArrowLeft", 1, 0],
    [words.orbit.right, "ArrowRight", -1, 0],
    [words.orbit.up, "ArrowUp", 0, -1],
    [words.orbit.down, "ArrowDown", 0, 1],
  ] as const
).map(([label, key, yaw, pitch]) => ({
  id: key,
  label,
  key,
  run: () => camera.value?.orbit(yaw * ORBIT_STEP, pitch * ORBIT_STEP),
}));

const inGroup = (group: Command["group"], commands: Draft[]): Command[] =>
  commands.map((command) => ({ ...command, group, enabled: () => markable.value && command.enabled?.() !== false }));

export const VIEW_COMMANDS = [
  ...inGroup("view", [...cameraCommands, ...insideCommands]),
  ...inGroup("display", displayCommands),
  ...inGroup("parts", partCommands),
  ...inGroup("model", [
    ...orbits,
    { id: "zoom-in", label: words.zoomIn, key: "+", run: () => camera.value?.zoom(1 / ZOOM_STEP) },
    { id: "zoom-out", label: words.zoomOut, key: "-", run: () => camera.value?.zoom(ZOOM_STEP) },
    { id: "apply-tool", label: words.applyTool, key: "Enter", run: () => camera.value?.applyToolAtCentre() },
  ]),
];
