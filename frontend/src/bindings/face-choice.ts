import { effect } from "@preact/signals";
import { cutAtFace, wantedFace } from "../state/section";
import { focused, headingOf } from "../viewer/pose";
import type { Pixel } from "../viewer/view";
import type { Viewer } from "../viewer/viewer";

/** Borrows one click from the tool, to look at a face or to cut along it. */
export function bindFaceChoice(viewer: Viewer): void {
  const { view } = viewer;
  const click = (pixel: Pixel) => {
    const hit = viewer.pickAny(pixel);
    if (!hit || !viewer.model) return;
    const { stagePoint, stageNormal } = hit;
    if (wantedFace.peek() === "look") {
      view.glideTo({ ...focused(view.pose, stagePoint), ...headingOf(stageNormal), target: stagePoint });
    } else {
      const toFile = viewer.model.frame.clone().invert();
      cutAtFace({
        point: stagePoint.applyMatrix4(toFile).toArray(),
        normal: stageNormal.transformDirection(toFile).toArray(),
      });
    }
    wantedFace.value = undefined;
  };
  effect(() => {
    viewer.borrowedPointer = wantedFace.value && { click };
  });
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !wantedFace.peek()) return;
      event.preventDefault();
      wantedFace.value = undefined;
    },
    { capture: true },
  );
}
