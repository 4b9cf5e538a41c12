// Rays are carried into each shape's own frame in float64, so a hit is as exact far from the origin as near it.

import { DoubleSide, Matrix3, Matrix4, Ray, Triangle, Vector3, type Plane } from "three";
import type { Place } from "../api/messages";
import type { Assembly, PlacedPart } from "./assembly";
import type { Piece } from "./display";

export interface Hit {
  place: Place;
  stagePoint: Vector3;
  /** Of the triangle, on the stage and on the side that is seen. */
  stageNormal: Vector3;
  part: PlacedPart;
  distance: number;
}

/** A box is made from float64 bounds, and the float32 vertices may lie this share of its size outside. */
const BOX_SLACK = 1e-6;

/** The first triangle along a ray, by trying them all (Möller-Trumbore, both sides). -1 when there is none. */
function scanTriangles({ positions, indices }: Piece, { origin, direction }: Ray): number {
  const { x: dx, y: dy, z: dz } = direction;
  let nearest = Infinity;
  let found = -1;
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner]! * 3;
    const b = indices[corner + 1]! * 3;
    const c = indices[corner + 2]! * 3;
    const abx = positions[b]! - positions[a]!;
    const aby = positions[b + 1]! - positions[a + 1]!;
    const abz = positions[b + 2]! - positions[a + 2]!;
    const acx = positions[c]! - positions[a]!;
    const acy = positions[c + 1]! - positions[a + 1]!;
    const acz = positions[c + 2]! - positions[a + 2]!;
    const px = dy * acz - dz * acy;
    const py = dz * acx - dx * acz;
    const pz = dx * acy - dy * acx;
    const inverse = 1 / (abx * px + aby * py + abz * pz);
    const sx = origin.x - positions[a]!;
    const sy = origin.y - positions[a + 1]!;
    const sz = origin.z - positions[a + 2]!;
    const u = (sx * px + sy * py + sz * pz) * inverse;
    // Written so that the NaN of a degenerate triangle fails too.
    if (!(u >= -1e-9 && u <= 1 + 1e-9)) continue;
    const qx = sy * abz - sz * aby;
    const qy = sz * abx - sx * abz;
    const qz = sx * aby - sy * abx;
    const v = (dx * qx + dy * qy + dz * qz) * inverse;
    const distance = (acx * qx + acy * qy + acz * qz) * inverse;
    if (v >= -1e-9 && u + v <= 1 + 1e-9 && distance > 0 && distance < nearest) {
      nearest = distance;
      found = corner / 3;
    }
  }
  return found;
}

function hitPiece(part: PlacedPart, piece: Piece, shapeRay: Ray, eye: Vector3): Hit | undefined {
  // Scanning gives the same answer as the tree, so a model can be marked before its trees have been built.
  const index = piece.tree
    ? (piece.tree.raycastFirst(shapeRay, DoubleSide)?.faceIndex ?? -1)
    : scanTriangles(piece, shapeRay);
  if (index < 0) return undefined;

  const corner = (which: number) => new Vector3().fromArray(piece.positions, piece.indices[index * 3 + which]! * 3);
  const triangle = new Triangle(corner(0), corner(1), corner(2));
  const normal = triangle.getNormal(new Vector3());
  const along = triangle.a.clone().sub(shapeRay.origin).dot(normal) / shapeRay.direction.dot(normal);
  const point = shapeRay.at(along, new Vector3());
  const weights = triangle.getBarycoord(point, new Vector3())?.clampScalar(0, 1);
  if (!weights) return undefined;

  const stagePoint = point.clone().applyMatrix4(part.shapeToStage);
  const place = {
    part_id: part.id,
    face: piece.faceOf(index),
    barycentric: weights.divideScalar(weights.x + weights.y + weights.z).toArray(),
    point: point.applyMatrix4(part.shapeToFile).toArray(),
  };
  if (normal.dot(shapeRay.direction) > 0) normal.negate();
  const stageNormal = normal.applyNormalMatrix(new Matrix3().getNormalMatrix(part.shapeToStage));
  return { place, part, stagePoint, stageNormal, distance: stagePoint.distanceTo(eye) };
}

/** How far along the ray it enters a part's box: 0 from inside, Infinity when it misses. */
function entryDistance({ box: { min, max } }: PlacedPart, { origin, direction }: Ray): number {
  const slack = (max.x - min.x + max.y - min.y + max.z - min.z) * BOX_SLACK;
  // Written out, because it runs for each of 50,000 parts on every hover.
  const lowX = (min.x - slack - origin.x) / direction.x;
  const highX = (max.x + slack - origin.x) / direction.x;
  const lowY = (min.y - slack - origin.y) / direction.y;
  const highY = (max.y + slack - origin.y) / direction.y;
  const lowZ = (min.z - slack - origin.z) / direction.z;
  const highZ = (max.z + slack - origin.z) / direction.z;
  const entry = Math.max(0, Math.min(lowX, highX), Math.min(lowY, highY), Math.min(lowZ, highZ));
  const exit = Math.min(Math.max(lowX, highX), Math.max(lowY, highY), Math.max(lowZ, highZ));
  return entry <= exit ? entry : Infinity;
}

/** The first visible surface along a ray on the stage. */
export function castRay(assembly: Assembly, ray: Ray): Hit | undefined {
  const candidates: { part: PlacedPart; entry: number }[] = [];
  for (const part of assembly) {
    const entry = part.visible && !part.helper && !part.ghost ? entryDistance(part, ray) : Infinity;
    if (entry < Infinity) candidates.push({ part, entry });
  }

  let nearest: Hit | undefined;
  for (const { part, entry } of candidates.sort((one, other) => one.entry - other.entry)) {
    if (nearest && entry > nearest.distance) break;
    const shapeRay = new Ray().copy(ray).applyMatrix4(new Matrix4().copy(part.shapeToStage).invert());
    for (const piece of part.shape.pieces) {
      const hit = hitPiece(part, piece, shapeRay, ray.origin);
      if (hit && hit.distance < (nearest?.distance ?? Infinity)) nearest = hit;
    }
  }
  return nearest;
}

/** The first surface that a section leaves. What lies on the side that its normal points to is cut away. */
export function castCutRay(assembly: Assembly, ray: Ray, section: Plane | undefined): Hit | undefined {
  if (!section) return castRay(assembly, ray);
  const crossing = ray.distanceToPlane(section) ?? Infinity;
  if (section.distanceToPoint(ray.origin) <= 0) {
    const hit = castRay(assembly, ray);
    return hit && hit.distance <= crossing ? hit : undefined;
  }
  const hit = crossing < Infinity ? castRay(assembly, ray.clone().recast(crossing)) : undefined;
  return hit && { ...hit, distance: hit.distance + crossing };
}
