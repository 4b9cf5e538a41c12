import { effect } from "@preact/signals";
import { echoedSurface } from "../../state/echoes";
import { markable } from "../../state/scene";
import { Drawings } from "../../viewer/overlays/drawings";
import { createInk } from "../../viewer/overlays/inks";
import type { Viewer } from "../../viewer/viewer";
import { arrangement } from "../appearance";
import { model } from "../loading";
import { highlightStrokes } from "../marks/drawings";

export function bindEchoes(viewer: Viewer): void {
  const drawings = new Drawings(viewer);
  const ink = createInk(viewer.palette.agent, viewer.clippingPlanes, 0.38, true);
  effect(() => {
    const [assembly] = [markable.value && model.value?.assembly, arrangement.value];
    drawings.show(assembly ? highlightStrokes({ partId: 0, coverage: echoedSurface.answer.value }, assembly, ink) : []);
  });
}
