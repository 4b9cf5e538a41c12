// Arrows, dimension lines and snap points. They are drawn over the scene at a fixed size, so only their ends are in 3D.

import { computed, effect } from "@preact/signals";
import { Vector3 } from "three";
import type { Point } from "../../api/messages";
import type { Measurement } from "../../api/pointing";
import { hover } from "../../state/hover";
import { annotations, type Annotation } from "../../state/labels";
import { drawnForms } from "../../state/marks";
import { picks, reading } from "../../state/reading";
import { markable, scene, unitsOfPart } from "../../state/scene";
import { along, planeAxes } from "../../state/vectors";
import { arrowLength, sizesOf } from "../../state/wording";
import { firstClick } from "../../tools/sketch";
import type { View } from "../../viewer/view";
import type { Viewer } from "../../viewer/viewer";
import { model } from "../loading";

interface End {
  partId: number;
  point: Point;
  /** A part of the file whose frame the point is in, if that is not the part's own. */
  frameId?: number;
}

type Planned = Omit<Annotation, "from" | "to"> & { ends: [End, End] };

/** The two points that a measurement's first value lies between. */
function spanOf({ a, b, center_distance: centres, center_points, points, diameter }: Measurement): Point[] | undefined {
  if (b) return (centres ? center_points : points) ?? undefined;
  if (!diameter || !a.center || !a.axis) return a.ends ?? undefined;
  const [center, [across]] = [a.center, planeAxes(a.axis)];
  return [-0.5, 0.5].map((share) => along(center, across, share * diameter));
}

function dimension(
  id: string,
  measurement: Measurement,
  partIds: (number | null | undefined)[],
  fallback: number,
): Planned[] {
  const [from, to] = spanOf(measurement) ?? [];
  if (!from || !to) return [];
  const file = scene.value?.version.model.files.findIndex(({ name }) => name === measurement.file) ?? 0;
  const frameId = scene.value?.files[Math.max(file, 0)]?.first_part_id ?? 0;
  const first = partIds[0] ?? fallback;
  const ends: Planned["ends"] = [
    { partId: first, point: from, frameId },
    { partId: partIds[1] ?? first, point: to, frameId },
  ];
  return [{ id, type: "dimension", ends, words: sizesOf(measurement, unitsOfPart(frameId))[0]?.[1] }];
}

const ofMarks = computed(() =>
  [...drawnForms.value].flatMap(([id, { place, figure }]): Planned[] => {
    const { arrow, measure } = figure;
    const partId = place.part_id;
    if (measure) return dimension(id, measure, [measure.a.part_id, measure.b?.part_id], partId);
    if (!arrow) return [];
    const ends: Planned["ends"] = [
      { partId, point: place.point },
      { partId, point: arrow.to },
    ];
    return [{ id, type: "arrow", ends, words: arrowLength(arrow, unitsOfPart(partId)) }];
  }),
);

const passing = computed(() => {
  const begun = firstClick();
  const snaps = [...picks.value, hover.value].flatMap((each): End[] =>
    each?.snap && each.snap.sort !== "feature" ? [{ partId: each.partId, point: each.snap.point }] : [],
  );
  const dots = [...snaps, ...(begun ? [{ partId: begun.part_id, point: begun.point }] : [])];
  const partIds = picks.value.map(({ partId }) => partId);
  return [
    ...(reading.value ? dimension("reading", reading.value, partIds, 0) : []),
    ...dots.map((end, index): Planned => ({ id: `snap ${index}`, type: "snap", ends: [end, end] })),
  ].map((planned) => ({ ...planned, passing: true }));
});

/** Unlike `View.pixelOf` it answers beside the stage too, where a line may end. */
function project({ camera, width, height }: View, point: Vector3) {
  if (camera.type === "PerspectiveCamera" && point.clone().applyMatrix4(camera.matrixWorldInverse).z >= 0)
    return undefined;
  const { x, y } = point.project(camera);
  return { x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 };
}

export function bindAnnotations(viewer: Viewer): void {
  const update = () => {
    const assembly = (markable.value && model.value?.assembly) || [];
    const pixelOf = ({ partId, point, frameId = partId }: End) => {
      const [part, frame] = [assembly[partId], assembly[frameId]];
      if (!part?.visible || !frame) return undefined;
      return project(viewer.view, new Vector3(...point).applyMatrix4(frame.stand).add(part.shift));
    };
    const shown = [...ofMarks.value, ...passing.value].flatMap(({ ends, ...rest }) => {
      const [from, to] = ends.map(pixelOf);
      return from && to ? { ...rest, from, to } : [];
    });
    if (shown.length || annotations.peek().length) annotations.value = shown;
  };
  viewer.afterFrame.add(update);
  effect(update);
}
