// Joins the viewer to the state. This is loaded on its own, so the project list never fetches three.js.

import { webGlMissing } from "../state/scene";
import { Viewer } from "../viewer/viewer";
import { bindAppearance } from "./appearance";
import { bindCamera } from "./camera";
import { bindResults } from "./comparing";
import { bindFaceChoice } from "./face-choice";
import { bindGrid, bindSectionHandle } from "./gauges";
import { bindLabels } from "./labels";
import { bindLeading } from "./leading";
import { bindLoading } from "./loading";
import { bindMarks } from "./marks";

export function bindStage(canvas: HTMLCanvasElement): void {
  const viewer = Viewer.on(canvas);
  webGlMissing.value = !viewer;
  bindLoading(viewer);
  if (!viewer) return;
  bindAppearance(viewer);
  bindCamera(viewer);
  bindFaceChoice(viewer);
  bindSectionHandle(viewer);
  bindGrid(viewer);
  bindMarks(viewer);
  bindLabels(viewer);
  bindResults(viewer);
  bindLeading(viewer);
}
