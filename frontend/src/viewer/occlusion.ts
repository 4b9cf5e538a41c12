import { Ray, Vector3 } from "three";
import type { Assembly, PlacedPart } from "./assembly";
import { castRay } from "./picking";

/** A mark on a curved CAD face lies on the true surface, up to about this share of its part's size under the mesh. */
const SAG = 0.005;

export function isCovered(assembly: Assembly, part: PlacedPart, point: Vector3, eye: Vector3): boolean {
  if (!part.visible) return true;
  const hit = castRay(assembly, new Ray(eye, point.clone().sub(eye).normalize()));
  return hit !== undefined && hit.distance < eye.distanceTo(point) - SAG * part.box.getSize(new Vector3()).length();
}
