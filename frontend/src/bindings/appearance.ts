import { effect, signal } from "@preact/signals";
import { Plane, Vector3 } from "three";
import { colorByPart, ghosts, selectedParts, visibility } from "../state/parts";
import { shading } from "../state/preferences";
import { graphicsLost } from "../state/scene";
import { theme } from "../state/themes";
import { explode, section } from "../state/view";
import { partColor } from "../viewer/palette";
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

  viewer.canvas.addEventListener("webglcontextlost", () => (graphicsLost.value = true));
  viewer.canvas.addEventListener("webglcontextrestored", () => (graphicsLost.value = false));

  effect(() => {
    model.value?.arrange({ visible: visibility.value, ghosts: ghosts.value, explosion: explode.value });
    const [cut, frame] = [section.value, model.value?.frame];
    const normal = cut && new Vector3(...cut.normal).normalize();
    const plane = normal && new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...cut.point));
    viewer.cut(frame && plane?.applyMatrix4(frame), colorByPart.value);
    arrangement.value = arrangement.peek() + 1;
  });

  effect(() => {
    if (!arrangement.value) return;
    model.value?.style(shading.value, {
      selected: selectedParts.value,
      colorOf: colorByPart.value ? partColor : undefined,
    });
    viewer.solid = shading.value === "edges" || shading.value === "shaded";
    viewer.redraw();
  });
}
