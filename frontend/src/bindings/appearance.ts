import { effect } from "@preact/signals";
import { selectedParts, visibility } from "../state/parts";
import { edgesShown, theme } from "../state/preferences";
import type { Viewer } from "../viewer/viewer";
import { model } from "./loading";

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
    model.value?.showParts((partId) => visible[partId] ?? true, selectedParts.value);
    model.value?.showEdges(edgesShown.value);
    viewer.redraw();
  });
}
