import { Ray, Vector3 } from "three";
import { headingOf, rotationOf, type Pose } from "../pose";
import type { Viewer } from "../viewer";

const DIRECTIONS = 96;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The cosine beyond which a surface is seen too nearly edge on. */
const GRAZING = 0.3;
/** The camera's distance in sizes of what is looked at, and its bounds in sizes of the model. */
const ROOM = { sizes: 9, least: 0.25, most: 2.2, unsized: 1.5 };
/** How far under the mesh a place may lie, in sizes of the model. */
const SLACK = 0.004;

const SPHERE = Array.from({ length: DIRECTIONS }, (_, index) =>
  new Vector3().setFromCylindricalCoords(
    Math.sqrt(1 - (1 - (2 * index + 1) / DIRECTIONS) ** 2),
    index * GOLDEN_ANGLE,
    1 - (2 * index + 1) / DIRECTIONS,
  ),
);

/** The pose with the least turn from which a point on the stage is in plain sight. A buried one turns nothing. */
export function vantageOn(viewer: Viewer, target: Vector3, normal?: Vector3, size?: number): Pose {
  const whole = viewer.model?.box.getSize(new Vector3()).length() ?? 1;
  const wanted = size ? size * ROOM.sizes : whole * ROOM.unsized;
  const distance = Math.min(Math.max(wanted, whole * ROOM.least), whole * ROOM.most);
  const present = new Vector3(0, 0, 1).applyQuaternion(rotationOf(viewer.view.destination));

  const isClear = (back: Vector3) => {
    if (normal && back.dot(normal) < GRAZING) return false;
    const hit = viewer.cast(new Ray(target.clone().addScaledVector(back, distance), back.clone().negate()));
    return !hit || (hit.distance > distance - whole * SLACK && hit.stageNormal.dot(back) >= (normal ? 0 : GRAZING));
  };
  const nearestFirst = SPHERE.toSorted((one, other) => other.dot(present) - one.dot(present));
  const back = [present, ...nearestFirst].find(isClear) ?? present;
  const { yaw, pitch } = back === present ? viewer.view.destination : headingOf(back);
  return { yaw, pitch, target, distance };
}
