// What is on the stage. bindings/ fills these in.

import { computed, signal } from "@preact/signals";
import { call, newKey } from "../api/client";
import type { Scene, Units, Up } from "../api/messages";
import { project } from "../api/page";
import { report } from "./alert";
import { persistently } from "./connection";
import { shownVersion } from "./project";

export const scene = signal<Scene | undefined>(undefined);
export const sceneFailure = signal<string | undefined>(undefined);
export const webGlMissing = signal(false);
/** The browser has taken the graphics away, and may give them back. */
export const graphicsLost = signal(false);
/** Counts the reasons to load the shown version again. */
export const sceneRevision = signal(0);

/** The shown version is on the screen, so a click lands on its true surface. */
export const markable = computed(
  () => !webGlMissing.value && scene.value !== undefined && scene.value.version.name === shownVersion.value,
);

export function reloadScene(): void {
  sceneRevision.value++;
}

/** The server's `declared` event then reloads the scene. */
export function declare(frame: { units?: Units; up?: Up; file?: string }): void {
  const input = { project, version: scene.peek()?.version.name, ...frame };
  const key = newKey();
  persistently(() => call("declare", input, { key })).catch(report);
}

export function unitsOfPart(partId: number): Units {
  const index = scene.value?.files.findLastIndex((file) => file.first_part_id <= partId) ?? 0;
  return scene.value?.version.model.files[index]?.units ?? "unspecified";
}
