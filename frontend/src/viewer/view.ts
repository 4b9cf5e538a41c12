import { Box3, Group, MathUtils, OrthographicCamera, PerspectiveCamera, Ray, Sphere, Vector3 } from "three";
import { between, depthOf, eyeOf, fieldOfView, halfHeight, rotationOf, type Pose } from "./pose";

const GLIDE_MS = 220;
/** A little longer than the gap between a followed person's cameras, so that the motion never stops between two. */
const STEADY_MS = 120;
/** The depth range, in radii of the model. The grid and overlays reach beyond it. */
const DEPTH_ROOM = 2.5;

/** CSS pixels from the canvas's top left corner. */
export interface Pixel {
  x: number;
  y: number;
}

/** A pose seen through a rectangle: it turns pixels into rays, and points into pixels. */
export class View {
  /** The camera of the last frame. */
  camera: PerspectiveCamera | OrthographicCamera = new PerspectiveCamera();
  /** Holds what moves with the camera. */
  readonly rig = new Group();
  orthographic = false;
  pose: Pose = { yaw: 0, pitch: 0, target: new Vector3(), distance: 1 };
  width = 1;
  height = 1;
  private glide?: { from: Pose; to: Pose; start: number; pace?: "steady" };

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

  glideTo(pose: Pose, pace?: "steady"): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.moveTo(pose);
      return;
    }
    this.glide = { from: this.pose, to: pose, start: performance.now(), pace };
    this.changed();
  }

  /** Sets the camera for the next frame, with a depth range that just holds `box`. */
  advance(box: Box3): void {
    if (this.glide) {
      const { from, to, start, pace } = this.glide;
      const elapsed = performance.now() - start;
      const share = pace ? elapsed / STEADY_MS : MathUtils.smoothstep(elapsed, 0, GLIDE_MS);
      this.pose = share < 1 ? between(from, to, share) : to;
      if (share < 1) this.changed();
      else this.glide = undefined;
    }
    if (this.orthographic !== this.camera instanceof OrthographicCamera) {
      this.camera = this.orthographic ? new OrthographicCamera() : new PerspectiveCamera();
    }
    const { camera, pose, aspect } = this;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const depth = depthOf(pose, center);
    const reach = Math.abs(radius) * DEPTH_ROOM;
    for (const object of [camera, this.rig]) {
      object.position.copy(eyeOf(pose));
      object.quaternion.copy(rotationOf(pose));
    }
    if (camera instanceof OrthographicCamera) {
      const top = pose.distance * halfHeight(aspect);
      const sides = { top, bottom: -top, right: top * aspect, left: -top * aspect };
      Object.assign(camera, sides, { near: depth - reach, far: depth + reach });
    } else {
      const near = Math.max(depth - reach, pose.distance / 200);
      Object.assign(camera, { aspect, fov: fieldOfView(aspect), near, far: Math.max(depth + reach, near * 2) });
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Through the last frame that was drawn, which is the one that a person aims at. */
  rayThrough({ x, y }: Pixel): Ray {
    const near = new Vector3((2 * x) / this.width - 1, 1 - (2 * y) / this.height, -1);
    return this.rayToSeen(near.applyMatrix4(this.camera.projectionMatrixInverse));
  }

  /** The line of sight that passes through a point on the stage. */
  rayTo(point: Vector3): Ray {
    return this.rayToSeen(point.clone().applyMatrix4(this.camera.matrixWorldInverse));
  }

  private rayToSeen(seen: Vector3): Ray {
    const { camera } = this;
    const ray =
      camera instanceof OrthographicCamera ? new Ray(seen.setZ(-camera.near)) : new Ray(undefined, seen.normalize());
    return ray.applyMatrix4(camera.matrixWorld);
  }

  /** The length on the stage of one CSS pixel, at a point's depth. */
  pixelSize(point: Vector3): number {
    const depth = this.orthographic ? this.pose.distance : depthOf(this.pose, point);
    return (2 * depth * halfHeight(this.aspect)) / this.height;
  }

  /** Nothing for a point behind the camera or out of view. */
  pixelOf(point: Vector3): Pixel | undefined {
    const seen = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z >= 0 && !this.orthographic) return undefined;
    const { x, y } = seen.applyMatrix4(this.camera.projectionMatrix);
    if (Math.abs(x) > 1 || Math.abs(y) > 1) return undefined;
    return { x: ((1 + x) * this.width) / 2, y: ((1 - y) * this.height) / 2 };
  }
}
