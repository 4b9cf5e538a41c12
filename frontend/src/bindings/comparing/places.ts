import { computed, effect, untracked } from "@preact/signals";
import { Vector3 } from "three";
import { beaconSpots, flight, placeWanted, spotlight, type Site } from "../../state/places";
import { markable } from "../../state/scene";
import { offeredCandidates } from "../../state/threads";
import { onStage } from "../../viewer/assembly";
import { vantageOn } from "../../viewer/comparing/vantage";
import type { Pose } from "../../viewer/pose";
import type { Pixel } from "../../viewer/view";
import type { Viewer } from "../../viewer/viewer";

export function stagePointOf(viewer: Viewer, { part_id, point }: Site): Vector3 | undefined {
  const part = viewer.model?.assembly[part_id];
  return part && onStage(part, point);
}

export function poseFor(viewer: Viewer, { part_id, point, normal, size }: Site): Pose | undefined {
  const part = viewer.model?.assembly[part_id];
  if (!part) return undefined;
  const outward = normal ? new Vector3(...normal).transformDirection(part.stand) : undefined;
  return vantageOn(viewer, onStage(part, point), outward, (size ?? 0) * part.stand.getMaxScaleOnAxis());
}

function bindBeacons(viewer: Viewer): void {
  const beacons = computed(() => (markable.value ? [...offeredCandidates.value, spotlight.value ?? []].flat() : []));
  const position = () => {
    const spots = beacons.value.flatMap((beacon) => {
      const point = stagePointOf(viewer, beacon);
      const pixel = point && viewer.view.pixelOf(point);
      return pixel ? { beacon, ...pixel } : [];
    });
    if (spots.length || beaconSpots.peek().length) beaconSpots.value = spots;
  };
  viewer.afterFrame.add(() => untracked(position));
  effect(position);
}

function bindAsking(viewer: Viewer): void {
  effect(() => {
    const wanted = placeWanted.value;
    if (!wanted) return;
    const click = (pixel: Pixel) => {
      const hit = markable.peek() && viewer.pick(pixel);
      if (!hit) return;
      const { part_id, face, barycentric } = hit.place;
      const normal = hit.stageNormal.transformDirection(hit.part.stand.clone().invert()).toArray();
      placeWanted.value = undefined;
      wanted.take({ anchor: { part_id, face, barycentric }, normal });
    };
    const pointer = (viewer.borrowedPointer = { click });
    return () => {
      if (viewer.borrowedPointer === pointer) viewer.borrowedPointer = undefined;
    };
  });
}

export function bindPlaces(viewer: Viewer): void {
  bindBeacons(viewer);
  bindAsking(viewer);
  flight.subscribe((site) => {
    const pose = site && markable.peek() && poseFor(viewer, site);
    if (pose) viewer.view.glideTo(pose);
  });
}
