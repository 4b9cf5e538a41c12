// What the panel on the left shows.

import { computed, signal } from "@preact/signals";
import { showPanel } from "./preferences";
import { build } from "./project";
import { scene } from "./scene";

export const SIDE_TABS = ["parts", "source"] as const;

export const sideTab = signal<(typeof SIDE_TABS)[number]>("parts");
export const sourceView = signal<"code" | "parameters" | "output">("code");

export const hasSource = computed(() => Boolean(scene.value?.version.has_source && build.value?.sees_source));
export const sourceOpen = computed(() => hasSource.value && sideTab.value === "source");

export function showSource(view = sourceView.peek()): void {
  sideTab.value = "source";
  sourceView.value = view;
  showPanel("parts", true);
}
