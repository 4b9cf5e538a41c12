// Chooses how much of each part to draw, so that all of them together keep to a number of triangles.

import { Frustum, Matrix4, Triangle, Vector3, type Plane } from "three";
import type { PlacedPart } from "./assembly";
import type { Vertices } from "./batches";
import { clustered, type Copy, type Pace } from "./clustering";
import type { Piece } from "./display";
import type { View } from "./view";

/** A piece of a part, and what is drawn for it. */
export interface Drawn {
  part: PlacedPart;
  piece: Piece;
  vertices: Copy;
}

interface Candidate extends Omit<Drawn, "vertices"> {
  /** Its cell at a coarseness of 1, in its shape's units. */
  grain: number;
  /** The largest cell that would leave all its triangles. */
  finest: number;
  /** The sides of the view that cross it, in its shape's frame. */
  planes: Plane[];
  /** About how many of its triangles are within them. */
  triangles: number;
}

/** About what clustering leaves of any solid, however large the cells. */
const FEWEST_TRIANGLES = 12;
/** A smaller piece is drawn whole when any of it is in view, so that its copies can share their vertices. */
const CROPPED_TRIANGLES = 20_000;
/** A surface crosses about 1.5 cells for each cell's face of its area, and each keeps two triangles. */
const TRIANGLES_PER_FACE = 3;
const STEPS_PER_DOUBLING = 8;
const ATTEMPTS = 4;

export const triangleCount = ({ indices }: Vertices): number => (indices?.length ?? 0) / 3;

function samplesOf(piece: Piece, count: number): Triangle[] {
  return Array.from({ length: count }, (_, sample) => {
    // Golden-ratio steps fall in with no row length of a regular mesh.
    const first = 3 * Math.floor(((sample * 0.618_034) % 1) * triangleCount(piece));
    const corner = (which: number) => new Vector3().fromArray(piece.positions, piece.indices[first + which]! * 3);
    return new Triangle(corner(0), corner(1), corner(2));
  });
}

const finestCells = new WeakMap<Piece, number>();

function finestCell(piece: Piece): number {
  if (triangleCount(piece) <= 2 * FEWEST_TRIANGLES) return Infinity;
  if (!finestCells.has(piece)) {
    const areas = samplesOf(piece, Math.min(255, triangleCount(piece) >> 3)).map((sample) => sample.getArea());
    const median = areas.sort((one, other) => one - other)[areas.length >> 1]!;
    finestCells.set(piece, Math.sqrt(TRIANGLES_PER_FACE * median));
  }
  return finestCells.get(piece)!;
}

function candidatesOf(parts: PlacedPart[], view: View | undefined): Candidate[] {
  const toClip = view?.camera.projectionMatrix.clone().multiply(view.camera.matrixWorldInverse);
  const frustum = toClip && new Frustum().setFromProjectionMatrix(toClip);
  return parts.flatMap((part) => {
    if (frustum && !(part.visible && frustum.intersectsBox(part.box))) return [];
    const pixel = view ? Math.abs(view.pixelSize(part.box.clampPoint(view.pose.target, new Vector3()))) : 1;
    const grain = pixel / part.shapeToStage.getMaxScaleOnAxis();
    return part.shape.pieces.map((piece) => {
      const whole = { part, piece, grain, finest: finestCell(piece), planes: [], triangles: triangleCount(piece) };
      if (!frustum || whole.triangles < CROPPED_TRIANGLES) return whole;
      const toShape = new Matrix4().copy(part.shapeToStage).invert();
      const planes = frustum.planes
        .slice(0, 4)
        .filter((plane) => plane.intersectsBox(part.box))
        .map((plane) => plane.clone().applyMatrix4(toShape));
      if (!planes.length) return whole;
      const samples = samplesOf(piece, 512);
      const within = samples.filter(({ a }) => planes.every((plane) => plane.distanceToPoint(a) > 0));
      return { ...whole, planes, triangles: (whole.triangles * within.length) / samples.length };
    });
  });
}

/** The least coarseness that is expected to leave no more than `target` triangles, by bisecting its logarithm. */
function coarsenessFor(candidates: Candidate[], target: number): number {
  const expected = (coarseness: number) =>
    candidates.reduce(
      (sum, { triangles, finest, grain }) => sum + triangles * Math.min(1, (finest / (grain * coarseness)) ** 2 || 0),
      0,
    );
  let [low, high] = [-40, 40];
  while (high - low > 0.02) {
    const middle = (low + high) / 2;
    if (expected(2 ** middle) > target) low = middle;
    else high = middle;
  }
  return 2 ** high;
}

async function thinnedTo(candidates: Candidate[], coarseness: number, pace: Pace): Promise<Drawn[]> {
  const copies = new Map<Piece, Map<number, Copy>>();
  const drawn: Drawn[] = [];
  for (const { part, piece, grain, finest, planes } of candidates) {
    const step = Math.ceil(Math.log2(grain * coarseness) * STEPS_PER_DOUBLING);
    const cell = grain * coarseness > finest ? 2 ** (step / STEPS_PER_DOUBLING) : 0;
    if (planes.length) {
      drawn.push({ part, piece, vertices: await clustered(piece, cell, planes, pace) });
      continue;
    }
    const byCell = copies.get(piece) ?? new Map<number, Copy>([[0, piece]]);
    const vertices = byCell.get(cell) ?? (await clustered(piece, cell, [], pace));
    copies.set(piece, byCell.set(cell, vertices));
    drawn.push({ part, piece, vertices });
  }
  return drawn;
}

/**
 * With a view, only what it shows, and finest where it is nearest; without, everything, evenly. No part is left out
 * for the budget's sake, so it is never less than `FEWEST_TRIANGLES` and as many again for each.
 */
export async function thinned(
  parts: PlacedPart[],
  budget: number,
  view: View | undefined,
  pace: Pace,
): Promise<Drawn[]> {
  const candidates = candidatesOf(parts, view);
  const allowed = Math.max(budget, 2 * FEWEST_TRIANGLES * candidates.length);
  let coarseness = coarsenessFor(candidates, allowed * 0.85);
  for (let attempt = 1; ; attempt++) {
    const drawn = await thinnedTo(candidates, coarseness, pace);
    const total = drawn.reduce((sum, { vertices }) => sum + triangleCount(vertices), 0);
    if (total <= allowed || coarseness > 2 ** 40) return drawn.filter(({ vertices }) => triangleCount(vertices));
    // Slivers outlast the estimate, so each further attempt takes a longer stride.
    const stride = ((1.15 * total) / allowed) ** (attempt / 2) * (attempt >= ATTEMPTS ? 2 ** attempt : 1);
    coarseness = Math.max(coarseness * stride, coarsenessFor(candidates, (allowed * allowed * 0.85) / total / attempt));
  }
}
