// The other version on the stage, whether the Changes panel or a step asks for it.

import { computed, signal } from "@preact/signals";
import { against, chosenView, type ComparisonView } from "./comparing";
import { reviewTab } from "./review-tab";
import { markable } from "./scene";
import { step, stepBefore } from "./walk";

export const comparisonView = computed((): ComparisonView => {
  if (!markable.value) return "off";
  if (step.value) return chosenView.value === "overlay" ? "overlay" : "side";
  return reviewTab.value === "changes" && against.value !== undefined ? chosenView.value : "off";
});

export const otherVersion = computed(() =>
  comparisonView.value === "side" || comparisonView.value === "overlay"
    ? (stepBefore.value ?? against.value)
    : undefined,
);

/** Side by side, the other version has a canvas of its own. */
export const otherCanvas = signal<HTMLCanvasElement | undefined>(undefined);
/** The version that has been drawn, and where the selected mark lies on it, in CSS pixels. bindings/ fills these in. */
export const otherDrawn = signal<string | undefined>(undefined);
export const otherSpot = signal<{ label: string; x: number; y: number } | undefined>(undefined);
