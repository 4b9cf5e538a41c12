// How the model is looked at, apart from the camera. None of it changes a mark's coordinates.

import { batch, signal } from "@preact/signals";
import type { Cut, View } from "../api/messages";
import { camera } from "./camera";
import { hiddenPartIds, hideOnly } from "./parts";

/** In the first file's frame. */
export const section = signal<Cut | undefined>(undefined);
/** As in the contract's `View`: 0 is assembled. */
export const explode = signal(0);

/** Its slider stays while it is drawn back to 0. */
export const explodeOpen = signal(false);

/** For each of the file's axes: its direction on the screen, the model's size along it, and where to write that. */
export interface GaugedAxis {
  x: number;
  y: number;
  size: number;
  at?: { x: number; y: number };
}

/** Set while the grid is shown. */
export const gauge = signal<{ step: number; axes: GaugedAxis[] } | undefined>(undefined);

/** What is on the screen, for a mark to remember. Nothing until a model is. */
export function currentView(): View | undefined {
  const seenBy = camera.peek()?.describe();
  const hidden = hiddenPartIds.peek();
  return (
    seenBy && {
      camera: seenBy,
      section: section.peek(),
      hidden: hidden.length ? hidden : undefined,
      explode: explode.peek() || undefined,
    }
  );
}

/** Part ids belong to one version: leave `hidden` out of a view that was saved on another. */
export function restoreView(view: View): void {
  batch(() => {
    section.value = view.section ?? undefined;
    explode.value = view.explode ?? 0;
    explodeOpen.value = false;
    hideOnly(view.hidden ?? []);
  });
  camera.peek()?.restore(view.camera);
}
