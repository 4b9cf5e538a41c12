import * as three from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { expect, test } from "vitest";
import { partOf } from "./sample-part";
import { covers, sliceOf, type Slice } from "./slicing";
import { buildTree, unpackTree } from "./tree";

const level = new three.Matrix4().makeTranslation(0, 0, -0.123);
const box = (size: number) => new three.BoxGeometry(size, size, size);
const mirror = new three.Matrix4().makeScale(-1, 1, 1);

function areaOf({ fill }: Slice): number {
  let area = 0;
  for (let corner = 0; corner < fill.length; corner += 3) {
    area += Math.abs(three.ShapeUtils.area(fill.slice(corner, corner + 3)));
  }
  return area;
}

test.each([
  ["as it is", new three.Matrix4(), new three.Matrix4()],
  ["mirrored", new three.Matrix4(), mirror],
  ["inside out", mirror, new three.Matrix4()],
])("a hollow cube with a core, %s, has a cap with a hole and an island", (_, winding, placement) => {
  const hollow = mergeGeometries([box(10), box(6).applyMatrix4(mirror), box(2)]).applyMatrix4(winding);
  const slice = sliceOf(partOf(hollow, placement), level);
  expect(areaOf(slice)).toBeCloseTo(100 - 36 + 4, 9);
  expect([4, 2, 0.3].map((x) => covers(slice, new three.Vector2(x, 0.1)))).toEqual([true, false, true]);
});

test("bodies that overlap in one mesh stay filled", () => {
  const slice = sliceOf(partOf(mergeGeometries([box(10), box(4).translate(1, 0, 0)])), level);
  expect(covers(slice, new three.Vector2(1, 0.1))).toBe(true);
});

test("an open surface has an outline and no cap", () => {
  const slice = sliceOf(partOf(new three.PlaneGeometry(4, 4).rotateX(1)), level);
  expect([slice.outline.length, slice.fill.length]).toEqual([4, 0]);
});

test("a torus gives a ring of the known area, with or without a search tree", () => {
  const part = partOf(new three.TorusGeometry(10, 3, 64, 256));
  const ring = 4 * Math.PI * 10 * Math.sqrt(3 ** 2 - 0.123 ** 2);
  const scanned = areaOf(sliceOf(part, level));
  expect(scanned / ring).toBeCloseTo(1, 2);
  const piece = part.shape.pieces[0]!;
  piece.tree = unpackTree(buildTree(piece), piece);
  expect(areaOf(sliceOf(part, level))).toBeCloseTo(scanned, 6);
});
