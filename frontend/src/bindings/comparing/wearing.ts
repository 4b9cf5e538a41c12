import type { Skin } from "../../viewer/comparing/skin";
import type { Viewer } from "../../viewer/viewer";
import { arrangement } from "../appearance";

/** Draws a skin until the returned function is called, which frees it. `arrange` runs before it follows its parts. */
export function wear(viewer: Viewer, skin: Skin, arrange?: () => void): () => void {
  viewer.overlay.add(skin.root);
  const stop = arrangement.subscribe(() => {
    arrange?.();
    skin.follow();
    viewer.redraw();
  });
  return () => {
    stop();
    skin.dispose();
    viewer.redraw();
  };
}
