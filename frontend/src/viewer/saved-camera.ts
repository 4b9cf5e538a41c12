// A pose as the contract's `Camera`, which is in a file's frame. `frame` leads from there to the stage.

import { MathUtils, Vector3, type Matrix4 } from "three";
import type { Camera } from "../api/messages";
import { eyeOf, fieldOfView, halfHeight, headingOf, rotationOf, type Pose } from "./pose";
import type { View } from "./view";

export function cameraOf({ destination: pose, aspect, orthographic }: View, frame: Matrix4): Camera {
  const toFile = frame.clone().invert();
  const height = 2 * pose.distance * halfHeight(aspect) * toFile.getMaxScaleOnAxis();
  return {
    position: eyeOf(pose).applyMatrix4(toFile).toArray(),
    target: pose.target.clone().applyMatrix4(toFile).toArray(),
    up: new Vector3(0, 1, 0).applyQuaternion(rotationOf(pose)).transformDirection(toFile).toArray(),
    ...(orthographic ? { height } : { fov: fieldOfView(aspect) }),
  };
}

/** It shows as much from top to bottom, at the target, as the camera did. */
export function poseOf(camera: Camera, frame: Matrix4, aspect: number): Pose {
  const target = new Vector3(...camera.target).applyMatrix4(frame);
  const back = new Vector3(...camera.position).applyMatrix4(frame).sub(target);
  const up = camera.up ? new Vector3(...camera.up).transformDirection(frame) : undefined;
  const half = camera.height
    ? (camera.height * frame.getMaxScaleOnAxis()) / 2
    : back.length() * Math.tan(MathUtils.degToRad(camera.fov ?? fieldOfView(aspect)) / 2);
  return { ...headingOf(back, up), target, distance: half / halfHeight(aspect) || 1 };
}
