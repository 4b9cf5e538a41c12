import { Box, House, Scan } from "lucide-preact";
import { camera, HEADINGS, type StandardView } from "../state/camera";
import { selectedRow, showAllParts, toggleHidden } from "../state/parts";
import { edgesShown } from "../state/preferences";
import { markable } from "../state/scene";
import { text } from "../text";
import type { Command } from "./command";

const ORBIT_STEP = Math.PI / 12;
const ZOOM_STEP = 1.25;
const words = text.commands;

const standardViews = (Object.keys(HEADINGS) as StandardView[]).map((view, index) => ({
  id: view,
  label: words.views[view],
  key: String(index),
  run: () => camera.value?.fit(view),
  ...(view === "home" && { icon: House, bar: "strip" as const }),
}));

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

const inGroup = (group: Command["group"], commands: Omit<Command, "group">[]): Command[] =>
  commands.map((command) => ({ ...command, group, enabled: () => markable.value }));

export const VIEW_COMMANDS = [
  ...inGroup("view", [
    { id: "fit", label: words.fit, key: "f", icon: Scan, bar: "strip", run: () => camera.value?.fit() },
    ...standardViews,
    {
      id: "edges",
      label: words.edges,
      key: "e",
      shift: true,
      icon: Box,
      bar: "strip",
      run: () => (edgesShown.value = !edgesShown.value),
      pressed: () => edgesShown.value,
    },
    { id: "hide", label: words.hide, key: "h", run: () => selectedRow.value && toggleHidden(selectedRow.value) },
    { id: "show-all", label: words.showAll, key: "a", run: showAllParts },
  ]),
  ...inGroup("model", [
    ...orbits,
    { id: "zoom-in", label: words.zoomIn, key: "+", run: () => camera.value?.zoom(1 / ZOOM_STEP) },
    { id: "zoom-out", label: words.zoomOut, key: "-", run: () => camera.value?.zoom(ZOOM_STEP) },
    { id: "apply-tool", label: words.applyTool, key: "Enter", run: () => camera.value?.applyToolAtCentre() },
  ]),
];
