import { CylinderGeometry, Matrix4, SphereGeometry, Vector3 } from "three";
import { expect, test } from "vitest";
import { partOf } from "./sample-part";
import { thinned, triangleCount, type Drawn } from "./thinning";
import { View } from "./view";

const atOnce = () => Promise.resolve();
const total = (drawn: Drawn[]) => drawn.reduce((sum, { vertices }) => sum + triangleCount(vertices), 0);
const sphere = partOf(new SphereGeometry(10, 400, 250));

function furthestFromSphere([drawn]: Drawn[]): number {
  const { positions } = drawn!.vertices;
  let furthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    furthest = Math.max(furthest, Math.abs(new Vector3().fromArray(positions, at).length() - 10));
  }
  return furthest;
}

test("a copy uses most of its budget and stays on the surface", async () => {
  const drawn = await thinned([sphere], 20_000, undefined, atOnce);
  expect(total(drawn)).toBeGreaterThan(10_000);
  expect(total(drawn)).toBeLessThanOrEqual(20_000);
  expect(furthestFromSphere(drawn)).toBeLessThan(0.01);
});

test("each triangle of a copy names the face of the piece that it stands for", async () => {
  const [{ piece, vertices: copy }] = (await thinned([sphere], 20_000, undefined, atOnce)) as [Drawn];
  const cornerOf = ({ positions, indices }: Drawn["vertices"], corner: number) =>
    new Vector3().fromArray(positions, indices[corner]! * 3);
  const moves = Array.from(copy.indices, (_, corner) =>
    cornerOf(copy, corner).distanceTo(cornerOf(piece, copy.faceOf(Math.floor(corner / 3)) * 3 + (corner % 3))),
  );
  // A corner stays in its cell, whose side is about 0.5 here.
  expect(Math.max(...moves)).toBeLessThan(0.5 * Math.sqrt(3));
});

test("slivers and repeated parts keep to the budget, and the repeats share one copy", async () => {
  const rod = partOf(new CylinderGeometry(1, 1, 100, 2_000));
  const rods = Array.from({ length: 50 }, (_, id) => ({
    ...rod,
    id,
    shapeToStage: new Matrix4().setPosition(id, 0, 0),
  }));
  const drawn = await thinned(rods, 20_000, undefined, atOnce);
  expect(drawn).toHaveLength(50);
  expect(total(drawn)).toBeLessThanOrEqual(20_000);
  expect(new Set(drawn.map(({ vertices }) => vertices)).size).toBe(1);
});

test("from close by, what is in view is the true mesh", async () => {
  const view = new View(() => undefined);
  view.pose = { yaw: 0, pitch: 0, target: new Vector3(0, -10, 0), distance: 1 };
  view.advance(sphere.box);
  const drawn = await thinned([sphere], 80_000, view, atOnce);
  expect(total(drawn)).toBeGreaterThan(1_000);
  expect(total(drawn)).toBeLessThanOrEqual(80_000);
  expect(furthestFromSphere(drawn)).toBeLessThan(2e-6);
});
