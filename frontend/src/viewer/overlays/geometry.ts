// The vertices of what is drawn over a part. They are relative to a point nearby, so float32 holds them far from
// the file's origin too.

import { BufferAttribute, BufferGeometry, Triangle, Vector3, type Box3 } from "three";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Point } from "../../api/messages";
import type { Patch } from "../../api/pointing";
import type { Shape } from "../display";
import { countIn, eachRun, eachStrip } from "./cells";
import { cornersOf, pointIn } from "./faces";

/** The share of each side of a box that its corner brackets take. */
const BRACKET = 0.15;
/** They stand off by this share of its diagonal, or they would look like marked edges. */
const CLEARANCE = 0.015;

/** In the shape's frame. A row's run of cells is drawn as one quadrilateral. */
export function patchGeometry(shape: Shape, { runs = [], partial }: Patch): BufferGeometry {
  const corners = new Triangle();
  const strips: number[] = [];
  for (const { face, divisions, runs: cells } of partial ?? []) {
    if (!cornersOf(shape, face, corners)) continue;
    eachStrip(divisions, cells, (row, first, end) => {
      const at = (side: number, column: number) => pointIn(corners, (row + side) / divisions, column / divisions);
      const [nearFirst, nearEnd] = [at(0, Math.ceil(first / 2)), at(0, Math.ceil(end / 2))];
      const [farFirst, farEnd] = [at(1, Math.floor(first / 2)), at(1, Math.floor(end / 2))];
      for (const { x, y, z } of [nearFirst, farFirst, nearEnd, nearEnd, farFirst, farEnd]) strips.push(x, y, z);
    });
  }
  const positions = new Float32Array(strips.length + 9 * countIn(runs));
  positions.set(strips);
  let offset = strips.length;
  eachRun(runs, (first, end) => {
    for (let face = first; face < end; face++, offset += 9) {
      if (!cornersOf(shape, face, corners)) continue;
      corners.a.toArray(positions, offset);
      corners.b.toArray(positions, offset + 3);
      corners.c.toArray(positions, offset + 6);
    }
  });
  return new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
}

export function pathGeometry(paths: Point[][], origin: Vector3): LineSegmentsGeometry {
  const relative = (point: Point) => new Vector3(...point).sub(origin).toArray();
  const sides = paths.flatMap((path) =>
    path.slice(1).flatMap((end, index) => [...relative(path[index]!), ...relative(end)]),
  );
  return new LineSegmentsGeometry().setPositions(sides);
}

export function bracketPaths(box: Box3): Point[][] {
  const { min, max } = box.clone().expandByScalar(CLEARANCE * box.min.distanceTo(box.max));
  return Array.from({ length: 24 }, (_, index) => {
    const corner = new Vector3(index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z);
    const axis = index >> 3;
    const opposite = min.getComponent(axis) + max.getComponent(axis) - corner.getComponent(axis);
    return [corner.toArray(), corner.lerp(corner.clone().setComponent(axis, opposite), BRACKET).toArray()];
  });
}
