// The camera as a turntable on a Z-up stage. Every move is a pure function from one pose to the next.

import { Euler, MathUtils, Quaternion, Vector3, type Box3 } from "three";

/** A 28° view across the shorter side, so that a sheet opening on a phone does not shrink the model. */
const HALF_SIDE = Math.tan(MathUtils.degToRad(14));
/** The share of the view that a fitted model fills, which keeps it clear of the tool strip. */
const FILL = 0.8;

/** Radians. At 0 and 0 the camera looks along +Y; yaw carries it anticlockwise seen from above, and pitch raises it. */
export interface Heading {
  yaw: number;
  pitch: number;
}

export interface Pose extends Heading {
  target: Vector3;
  distance: number;
}

/** Half of what is seen from top to bottom, at a distance of 1. */
export const halfHeight = (aspect: number) => HALF_SIDE / Math.min(aspect, 1);

/** Vertical, in degrees. */
export const fieldOfView = (aspect: number): number => MathUtils.radToDeg(2 * Math.atan(halfHeight(aspect)));

export const rotationOf = ({ yaw, pitch }: Heading): Quaternion =>
  new Quaternion().setFromEuler(new Euler(Math.PI / 2 - pitch, 0, yaw, "ZXY"));

export const eyeOf = (pose: Pose): Vector3 =>
  new Vector3(0, 0, pose.distance).applyQuaternion(rotationOf(pose)).add(pose.target);

const backwards = (pose: Heading) => new Vector3(0, 0, 1).applyQuaternion(rotationOf(pose));

/** The heading that looks against `back`. Straight up or down, `up` says which way round. */
export function headingOf(back: Vector3, up = new Vector3(0, 1, 0)): Heading {
  const level = Math.hypot(back.x, back.y);
  const vertical = level < 1e-6 * Math.abs(back.z);
  const { x, y } = vertical ? up.clone().multiplyScalar(-Math.sign(back.z)) : back;
  return { yaw: Math.atan2(x, -y), pitch: Math.atan2(back.z, level) };
}

export const depthOf = (pose: Pose, point: Vector3): number => eyeOf(pose).sub(point).dot(backwards(pose));

/** The same view, with its target as deep as `point`. */
export function focused(pose: Pose, point: Vector3): Pose {
  const distance = depthOf(pose, point);
  if (distance <= 0) return pose;
  return { ...pose, distance, target: eyeOf(pose).addScaledVector(backwards(pose), -distance) };
}

export function orbited(pose: Pose, pivot: Vector3, yaw: number, pitch: number): Pose {
  const heading = { yaw: pose.yaw + yaw, pitch: MathUtils.clamp(pose.pitch + pitch, -Math.PI / 2, Math.PI / 2) };
  const turn = rotationOf(heading).multiply(rotationOf(pose).invert());
  return { ...pose, ...heading, target: pose.target.clone().sub(pivot).applyQuaternion(turn).add(pivot) };
}

/** Slides what is at the target's depth to the right and down, in lengths of the view's shorter side. */
export function panned(pose: Pose, right: number, down: number): Pose {
  const shift = new Vector3(-right, down, 0).multiplyScalar(2 * pose.distance * HALF_SIDE);
  return { ...pose, target: shift.applyQuaternion(rotationOf(pose)).add(pose.target) };
}

/** `point` stays under its pixel; a factor below 1 moves closer. */
export const zoomed = (pose: Pose, point: Vector3, factor: number): Pose => ({
  ...pose,
  target: point.clone().lerp(pose.target, factor),
  distance: pose.distance * factor,
});

export function fitted({ yaw, pitch }: Heading, box: Box3, aspect: number): Pose {
  const toView = rotationOf({ yaw, pitch }).invert();
  const half = box.getSize(new Vector3()).multiplyScalar(0.5);
  let distance = 0;
  for (let corner = 0; corner < 8; corner++) {
    const signs = new Vector3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    const { x, y, z } = signs.multiply(half).applyQuaternion(toView);
    distance = Math.max(distance, z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / (halfHeight(aspect) * FILL));
  }
  return { yaw, pitch, target: box.getCenter(new Vector3()), distance: distance || 1 };
}

export function between(from: Pose, to: Pose, share: number): Pose {
  const shortestTurn = MathUtils.euclideanModulo(to.yaw - from.yaw + Math.PI, 2 * Math.PI) - Math.PI;
  return {
    yaw: from.yaw + shortestTurn * share,
    pitch: MathUtils.lerp(from.pitch, to.pitch, share),
    target: from.target.clone().lerp(to.target, share),
    distance: MathUtils.lerp(from.distance, to.distance, share),
  };
}
