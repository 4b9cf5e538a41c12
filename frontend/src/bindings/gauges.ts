// Draws what stands beside the model, and tells the page where to put its handle and figures.

import { Vector3 } from "three";
import { MILLIMETRES } from "../state/amounts";
import { displayUnit } from "../state/lengths";
import { gridShown } from "../state/preferences";
import { scene } from "../state/scene";
import { ruler, sectionHandle, shownBounds } from "../state/section";
import { gauge } from "../state/view";
import { Grid, gridStep } from "../viewer/grid";
import type { Viewer } from "../viewer/viewer";
import { arrangement } from "./appearance";

export function bindSectionHandle(viewer: Viewer): void {
  const { view, caps } = viewer;
  arrangement.subscribe(() => {
    const box = viewer.model?.visibleBox.applyMatrix4(viewer.model.frame.clone().invert());
    shownBounds.value = box && [box.min.toArray(), box.max.toArray()];
  });
  viewer.afterFrame.add(() => {
    const direction = ruler.peek()?.direction;
    const at = direction && view.pixelOf(caps.grip);
    if (!at || !viewer.model) {
      sectionHandle.value = undefined;
      return;
    }
    const step = view.pixelSize(caps.grip) / 100;
    const along = new Vector3(...direction).transformDirection(viewer.model.frame);
    const next = view.pixelOf(caps.grip.clone().addScaledVector(along, step)) ?? at;
    const [dx, dy] = [next.x - at.x, next.y - at.y];
    // Seen nearly head on, a plane hardly moves on the screen, and only the slider can move it.
    sectionHandle.value = Math.hypot(dx, dy) > 0.002 ? { ...at, dx: dx / step, dy: dy / step } : undefined;
  });
}

export function bindGrid(viewer: Viewer): void {
  const { view } = viewer;
  const grid = new Grid(viewer.palette);
  viewer.overlay.add(grid.lines);
  const quadrant = () => Math.floor(view.pose.yaw / (Math.PI / 2));
  let drawn: { quadrant: number; step: number; size: Vector3 } | undefined;

  const lay = () => {
    const { model } = viewer;
    const units = scene.peek()?.stage_units ?? "unspecified";
    drawn = undefined;
    if (model && gridShown.peek()) {
      const box = model.visibleBox;
      const usual = units === "unspecified" ? 10 : (displayUnit.peek() === "in" ? 25.4 : 10) / MILLIMETRES[units];
      drawn = { quadrant: quadrant(), step: gridStep(usual, box), size: box.getSize(new Vector3()) };
      grid.update(box, new Vector3().applyMatrix4(model.frame), drawn.step, view.pose.yaw);
    }
    grid.lines.visible = Boolean(drawn);
    viewer.redraw();
  };
  for (const cause of [arrangement, displayUnit, gridShown]) cause.subscribe(lay);

  viewer.afterFrame.add(() => {
    if (drawn && drawn.quadrant !== quadrant()) lay();
    const frame = viewer.model?.frame;
    if (!drawn || !frame) {
      gauge.value = undefined;
      return;
    }
    const { step, size } = drawn;
    const axes = [0, 1, 2].map((axis) => {
      const onStage = new Vector3().setComponent(axis, 1).transformDirection(frame);
      const span = onStage.toArray().findIndex((value) => Math.abs(value) > 0.9);
      const { x, y, z } = onStage.transformDirection(view.camera.matrixWorldInverse);
      const middle = grid.middles[span];
      return {
        x,
        y: -y,
        size: size.getComponent(span),
        at: middle && Math.abs(z) < 0.98 ? view.pixelOf(middle) : undefined,
      };
    });
    gauge.value = { step, axes };
  });
}
