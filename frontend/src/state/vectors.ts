// Arithmetic on the contract's points, for the code that is loaded without three.js.

import type { Point } from "../api/messages";

export const along = (from: Point, way: Point, amount: number): Point => [
  from[0] + way[0] * amount,
  from[1] + way[1] * amount,
  from[2] + way[2] * amount,
];
export const scaled = (way: Point, amount: number): Point => along([0, 0, 0], way, amount);
export const between = (from: Point, to: Point): Point => along(to, from, -1);
export const dot = (one: Point, other: Point): number => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
export const apart = (one: Point, other: Point): number => Math.hypot(...between(one, other));
export const unit = (way: Point): Point => scaled(way, 1 / Math.hypot(...way));

const cross = ([x, y, z]: Point, [u, v, w]: Point): Point => [y * w - z * v, z * u - x * w, x * v - y * u];

export const AXES: [name: string, way: Point][] = [
  ["+X", [1, 0, 0]],
  ["−X", [-1, 0, 0]],
  ["+Y", [0, 1, 0]],
  ["−Y", [0, -1, 0]],
  ["+Z", [0, 0, 1]],
  ["−Z", [0, 0, -1]],
];

/** Directions come back from the server with six digits. */
export const isSameWay = (one: Point, other: Point): boolean => dot(one, other) > 1 - 2e-6;
export const axisName = (way: Point): string | undefined => AXES.find(([, axis]) => isSameWay(axis, way))?.[0];

/** Two unit directions in a plane, square to each other and as near to the file's axes as can be. */
export function planeAxes(normal: Point): [Point, Point] {
  const first = unit(cross(Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [0, 1, 0], normal));
  return [first, cross(normal, first)];
}

export function distanceToPath(point: Point, path: Point[]): number {
  return path.reduce((least, end, index) => {
    const start = path[index - 1] ?? end;
    const side = between(start, end);
    const share = Math.min(Math.max(dot(between(start, point), side) / dot(side, side) || 0, 0), 1);
    return Math.min(least, apart(point, along(start, side, share)));
  }, Infinity);
}
