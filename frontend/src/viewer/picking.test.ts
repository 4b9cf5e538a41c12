import { Matrix4, Ray, TorusKnotGeometry, Vector3 } from "three";
import { expect, test } from "vitest";
import type { PlacedPart } from "./assembly";
import type { Piece } from "./display";
import { castRay } from "./picking";
import { partOf } from "./sample-part";
import { buildTree, unpackTree } from "./tree";

/** A knot that is mirrored, stretched, turned and 5,000,000 units away. */
function farKnot(): { part: PlacedPart; piece: Piece } {
  const placement = new Matrix4()
    .makeRotationY(0.7)
    .scale(new Vector3(-1, 2, 1))
    .setPosition(5e6, -5e6, 5e6);
  const part = partOf(new TorusKnotGeometry(10, 3, 100, 16), placement);
  return { part, piece: part.shape.pieces[0]! };
}

function raysAt({ box }: PlacedPart): Ray[] {
  const centre = box.getCenter(new Vector3());
  return Array.from({ length: 300 }, (_, index) => {
    const eye = new Vector3().setFromSphericalCoords(80, index * 0.37, index * 2.4).add(centre);
    const aim = new Vector3().setFromSphericalCoords(9, index * 1.3, index * 0.9).add(centre);
    return new Ray(eye, aim.sub(eye).normalize());
  });
}

test("the search tree finds the same places as scanning every triangle", () => {
  const { part, piece } = farKnot();
  const places = () => raysAt(part).map((ray) => castRay([part], ray)?.place);
  const scanned = places();
  piece.tree = unpackTree(buildTree({ positions: piece.positions.slice(), indices: piece.indices.slice() }), piece);
  expect(scanned.filter(Boolean).length).toBeGreaterThan(150);
  expect(places()).toEqual(scanned);
});

test("a far, mirrored part's face and weights give a point on the ray", () => {
  const { part, piece } = farKnot();
  const misses = raysAt(part).flatMap((ray) => {
    const place = castRay([part], ray)?.place;
    if (!place) return [];
    const point = place.barycentric.reduce(
      (sum, weight, corner) =>
        sum.addScaledVector(
          new Vector3().fromArray(piece.positions, piece.indices[place.face * 3 + corner]! * 3),
          weight,
        ),
      new Vector3(),
    );
    return ray.distanceToPoint(point.applyMatrix4(part.shapeToFile));
  });
  expect(misses.length).toBeGreaterThan(150);
  expect(Math.max(...misses)).toBeLessThan(1e-7);
});
