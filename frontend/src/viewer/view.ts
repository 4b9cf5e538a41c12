import { Box3, MathUtils, PerspectiveCamera, Ray, Sphere, Vector3 } from "three";
import { between, depthOf, eyeOf, fieldOfView, rotationOf, type Pose } from "./pose";

const GLIDE_MS = 220;

/** CSS pixels from the canvas's top left corner. */
export interface Pixel {
  x: number;
  y: number;
}

/** A pose seen through a rectangle: it turns pixels into rays, and points into pixels. */
export class View {
  readonly camera = new PerspectiveCamera();
  pose: Pose = { yaw: 0, pitch: 0, target: new Vector3(), distance: 1 };
  width = 1;
  height = 1;
  private glide?: { from: Pose; to: Pose; start: number };

  constructor(private readonly changed: () => void) {}

  get aspect(): number {
    return this.width / this.height;
  }

  /** Where the camera is, or will be once it has stopped gliding. */
  get destination(): Pose {
    return this.glide?.to ?? this.pose;
  }

  moveTo(pose: Pose): void {
    this.glide = undefined;
    this.pose = pose;
    this.changed();
  }

  glideTo(pose: Pose): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.moveTo(pose);
      return;
    }
    this.glide = { from: this.pose, to: pose, start: performance.now() };
    this.changed();
  }

  /** Sets the camera for the next frame, with a depth range that just holds `box`. */
  advance(box: Box3): void {
    if (this.glide) {
      const { from, to, start } = this.glide;
      const share = MathUtils.smoothstep(performance.now() - start, 0, GLIDE_MS);
      this.pose = share < 1 ? between(from, to, share) : to;
      if (share < 1) this.changed();
      else this.glide = undefined;
    }
    const { camera, pose } = this;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const depth = depthOf(pose, center);
    camera.position.copy(eyeOf(pose));
    camera.quaternion.copy(rotationOf(pose));
    camera.aspect = this.aspect;
    camera.fov = fieldOfView(this.aspect);
    camera.near = Math.max(depth - radius * 1.01, pose.distance / 200);
    camera.far = Math.max(depth + radius * 1.01, camera.near * 2);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Through the last frame that was drawn, which is the one that a person aims at. */
  rayThrough({ x, y }: Pixel): Ray {
    const direction = new Vector3((2 * x) / this.width - 1, 1 - (2 * y) / this.height, -1)
      .applyMatrix4(this.camera.projectionMatrixInverse)
      .normalize()
      .applyQuaternion(this.camera.quaternion);
    return new Ray(this.camera.position.clone(), direction);
  }

  /** Nothing for a point behind the camera or out of view. */
  pixelOf(point: Vector3): Pixel | undefined {
    const seen = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z >= 0) return undefined;
    const { x, y } = seen.applyMatrix4(this.camera.projectionMatrix);
    if (Math.abs(x) > 1 || Math.abs(y) > 1) return undefined;
    return { x: ((1 + x) * this.width) / 2, y: ((1 - y) * this.height) / 2 };
  }
}
