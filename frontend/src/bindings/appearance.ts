import { effect, signal } from "@preact/signals";
import { Plane, Vector3 } from "three";
import { selectedParts, visibility } from "../state/parts";
import { edgesShown, theme } from "../state/preferences";
import { explode, section } from "../state/view";
import type { Viewer } from "../viewer/viewer";
import { model } from "./loading";

/** Changes after parts have been moved, hidden or cut. Read it in an effect that places an overlay. */
export const arrangement = signal(0);

export function bindAppearance(viewer: Viewer): void {
  const readTokens = () => {
    for (const [name, color] of Object.entries(viewer.palette)) {
      // A token holds both themes' colours until a property uses it.
      viewer.canvas.style.color = `var(--${name})`;
      color.setStyle(getComputedStyle(viewer.canvas).color);
    }
    viewer.redraw();
  };
  // After the effect that writes the theme into the document.
  theme.subscribe(() => queueMicrotask(readTokens));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", readTokens);

  effect(() => {
    const visible = visibility.value;
    model.value?.showParts((partId) => visible[partId] ?? true, selectedParts.value, explode.value);
    const [cut, frame] = [section.value, model.value?.frame];
    const normal = cut && new Vector3(...cut.normal).normalize();
    viewer.cut(
      normal &&
        frame &&
        new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...cut.point)).applyMatrix4(frame),
    );
    arrangement.value = arrangement.peek() + 1;
    model.value?.showEdges(edgesShown.value);
    viewer.redraw();
  });
}
