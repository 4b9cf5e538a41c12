import { effect, untracked } from "@preact/signals";
import { Vector3, type Box3 } from "three";
import { MOUSE_SCHEMES } from "../mouse-schemes";
import { camera, heading, HEADINGS } from "../state/camera";
import { selectedParts } from "../state/parts";
import { mouseScheme, orthographic } from "../state/preferences";
import { markable, scene } from "../state/scene";
import { boxAround, onStage } from "../viewer/assembly";
import { navigate } from "../viewer/navigation";
import { fitted, orbited, zoomed, type Heading } from "../viewer/pose";
import { cameraOf, poseOf } from "../viewer/saved-camera";
import type { Viewer } from "../viewer/viewer";
import { model } from "./loading";

/** A model that has grown or shrunk by more than this is not seen well from the old place. */
const KEPT_SIZE_RATIO = 4;

function staysInView(before: Box3, after: Box3): boolean {
  const [old, current] = [before, after].map((box) => box.getSize(new Vector3()).length()) as [number, number];
  const near = before
    .clone()
    .expandByScalar(old / 2)
    .intersectsBox(after);
  return near && Math.max(old / current, current / old) < KEPT_SIZE_RATIO;
}

export function bindCamera(viewer: Viewer): void {
  const { view } = viewer;

  const fittedFrom = (from: Heading) =>
    viewer.model ? fitted(from, viewer.model.visibleBox, view.aspect) : view.destination;

  navigate(viewer, () => MOUSE_SCHEMES[mouseScheme.peek()]);
  effect(() => {
    view.orthographic = orthographic.value;
    viewer.redraw();
  });

  camera.value = {
    fit: (from) => view.glideTo(fittedFrom(from ?? view.destination)),
    fitSelection() {
      const parts = viewer.model?.assembly.filter((part) => selectedParts.peek().has(part.id));
      if (parts?.length) view.glideTo(fitted(view.destination, boxAround(parts), view.aspect));
    },
    picture: () => viewer.picture(),
    orbit: (yaw, pitch) => view.glideTo(orbited(view.destination, view.destination.target, yaw, pitch)),
    zoom: (factor) => view.glideTo(zoomed(view.destination, view.destination.target, factor)),
    describe: () => viewer.model && cameraOf(view, viewer.model.frame),
    restore(saved, pace) {
      if (!viewer.model) return;
      orthographic.value = saved.height != null;
      view.glideTo(poseOf(saved, viewer.model.frame, view.aspect), pace);
    },
    applyToolAtCentre: () =>
      (viewer.borrowedPointer ?? viewer.pointer).click?.({ x: view.width / 2, y: view.height / 2 }),
    reveal(place) {
      const part = markable.peek() && viewer.model?.assembly[place.part_id];
      const target = part && onStage(part, place.point);
      if (target && !view.pixelOf(target)) view.glideTo({ ...view.destination, target });
    },
  };

  viewer.afterFrame.add(() => {
    const { yaw, pitch } = view.pose;
    if (yaw !== heading.peek().yaw || pitch !== heading.peek().pitch) heading.value = { yaw, pitch };
  });

  // The camera stays where it is from one version to the next, unless the model would be lost from there.
  let before: { box: Box3; version: string; ups: string } | undefined;
  effect(() => {
    if (!model.value || !scene.value) return;
    const { name: version, model: measures } = scene.value.version;
    const now = { box: model.value.assembledBox, version, ups: measures.files.map((file) => file.up).join() };
    const turned = before?.version === version && before.ups !== now.ups;
    if (!before || turned || !staysInView(before.box, now.box)) {
      untracked(() => view.moveTo(fittedFrom(before ? view.pose : HEADINGS.home)));
    }
    before = now;
  });
}
