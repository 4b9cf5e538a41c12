// Where a plane cuts a part: its outlines, and the triangles that fill them. Computed, not stencilled, because a
// stencil takes two passes for each colour, and cannot be picked.

import { Box2, Matrix4, Plane, ShapeUtils, Vector2, Vector3 } from "three";
import type { PlacedPart } from "./assembly";
import type { Piece } from "./display";

/** Points are x and y on the plane. */
export interface Slice {
  part: PlacedPart;
  /** Two points a segment, open runs included. */
  outline: Vector2[];
  /** Three points a triangle. */
  fill: Vector2[];
  bounds: Box2;
}

interface Loop {
  points: Vector2[];
  bounds: Box2;
  area: number;
  /** Whether the triangles that it crosses wind it anticlockwise. */
  turning: boolean;
  /** Not set on a loop that is a hole itself. */
  holes?: Vector2[][];
}

function eachNearTriangle(piece: Piece, plane: Plane, visit: (a: Vector3, b: Vector3, c: Vector3) => void): void {
  if (piece.tree) {
    piece.tree.shapecast({
      intersectsBounds: (box) => plane.intersectsBox(box),
      intersectsTriangle: ({ a, b, c }) => visit(a, b, c),
    });
    return;
  }
  const { positions, indices } = piece;
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let corner = 0; corner < indices.length; corner += 3) {
    a.fromArray(positions, indices[corner]! * 3);
    b.fromArray(positions, indices[corner + 1]! * 3);
    visit(a, b, c.fromArray(positions, indices[corner + 2]! * 3));
  }
}

function outlineOf(part: PlacedPart, stageToPlane: Matrix4): Vector2[] {
  const toPlane = stageToPlane.clone().multiply(part.shapeToStage);
  const plane = new Plane(new Vector3(0, 0, 1), 0).applyMatrix4(toPlane.clone().invert());
  const above = (point: Vector3) => plane.distanceToPoint(point) > 0;
  // Always from below to above, so that both triangles on an edge get the very same point.
  const crossing = (low: Vector3, high: Vector3) => {
    const depth = plane.distanceToPoint(low);
    const point = low.clone().lerp(high, depth / (depth - plane.distanceToPoint(high)));
    return new Vector2().copy(point.applyMatrix4(toPlane));
  };
  const outline: Vector2[] = [];
  for (const piece of part.shape.pieces) {
    eachNearTriangle(piece, plane, (a, b, c) => {
      const [aAbove, bAbove, cAbove] = [above(a), above(b), above(c)];
      if (aAbove === bAbove && bAbove === cAbove) return;
      const rising = !aAbove && bAbove ? crossing(a, b) : !bAbove && cAbove ? crossing(b, c) : crossing(c, a);
      const falling = aAbove && !bAbove ? crossing(b, a) : bAbove && !cAbove ? crossing(c, b) : crossing(a, c);
      if (!rising.equals(falling)) outline.push(falling, rising);
    });
  }
  return outline;
}

/** Segments are joined whichever way they run, so that a few flipped triangles leave a loop closed. */
function loopsOf(outline: Vector2[]): Loop[] {
  const keys = outline.map(({ x, y }) => `${x} ${y}`);
  const endsAt = new Map<string, number[]>();
  keys.forEach((key, end) => endsAt.set(key, [...(endsAt.get(key) ?? []), end]));
  const used = new Uint8Array(outline.length / 2);
  const loops: Loop[] = [];
  for (let first = 0; first < outline.length; first += 2) {
    if (used[first / 2]) continue;
    const points: Vector2[] = [];
    let forwards = 0;
    for (let end: number | undefined = first; end !== undefined;) {
      used[end >> 1] = 1;
      points.push(outline[end]!);
      forwards += end % 2 ? -1 : 1;
      const reached: string = keys[end ^ 1]!;
      if (reached === keys[first]) {
        const area = ShapeUtils.area(points);
        const bounds = new Box2().setFromPoints(points);
        loops.push({ points, bounds, area: Math.abs(area), turning: area * forwards > 0 });
        break;
      }
      const onward: number[] = endsAt.get(reached)!.filter((other) => !used[other >> 1]);
      end = onward.find((other) => other % 2 === 0) ?? onward[0];
    }
  }
  return loops.filter(({ area }) => area > 0);
}

function encloses(points: Vector2[], { x, y }: Vector2): boolean {
  let inside = false;
  points.forEach((one, index) => {
    const other = points[(index + 1) % points.length]!;
    if (one.y > y !== other.y > y && x < one.x + ((other.x - one.x) * (y - one.y)) / (other.y - one.y))
      inside = !inside;
  });
  return inside;
}

/** A loop is a hole when it turns against the solid one around it. Overlapping bodies turn alike, and stay filled. */
function fillOf(loops: Loop[]): Vector2[] {
  const placed: Loop[] = [];
  for (const loop of loops.sort((one, other) => other.area - one.area)) {
    const around = placed.findLast(
      ({ bounds, points }) => bounds.containsBox(loop.bounds) && encloses(points, loop.points[0]!),
    );
    if (around?.holes && around.turning !== loop.turning) around.holes.push(loop.points);
    else loop.holes = [];
    placed.push(loop);
  }
  return placed.flatMap(({ points, holes }) => {
    if (!holes) return [];
    const corners = ShapeUtils.triangulateShape(points, holes).flat();
    const all = [points, ...holes].flat();
    return corners.map((corner) => all[corner]!);
  });
}

/** The plane is z = 0 in the frame that `stageToPlane` leads to. */
export function sliceOf(part: PlacedPart, stageToPlane: Matrix4): Slice {
  const outline = outlineOf(part, stageToPlane);
  return { part, outline, fill: fillOf(loopsOf(outline)), bounds: new Box2().setFromPoints(outline) };
}

export function covers({ fill, bounds }: Slice, point: Vector2): boolean {
  if (!bounds.containsPoint(point)) return false;
  const side = (from: Vector2, to: Vector2) =>
    (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
  for (let corner = 0; corner < fill.length; corner += 3) {
    const first = side(fill[corner]!, fill[corner + 1]!);
    if (first === side(fill[corner + 1]!, fill[corner + 2]!) && first === side(fill[corner + 2]!, fill[corner]!)) {
      return true;
    }
  }
  return false;
}
