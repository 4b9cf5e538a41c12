import * as three from "three";
import type { Palette } from "./palette";

const HEAVY_EVERY = 5;
/** A model spans at least this many squares and at most twenty times as many, or the step changes tenfold. */
const FEWEST_SQUARES = 2.5;
const OPACITY = { light: 0.2, heavy: 0.5 };

export function gridStep(usual: number, box: three.Box3): number {
  const squares = Math.max(box.max.x - box.min.x, box.max.y - box.min.y) / usual || FEWEST_SQUARES;
  if (squares < FEWEST_SQUARES) return usual * 10 ** Math.floor(Math.log10(squares / FEWEST_SQUARES + 1e-9) + 0.4);
  return usual * 10 ** Math.max(0, Math.ceil(Math.log10(squares / (20 * FEWEST_SQUARES))));
}

/** The floor under a model, with its lines at whole steps from the origin, and three lines that span its size. */
export class Grid {
  readonly lines = new three.LineSegments(
    new three.BufferGeometry(),
    new three.LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  /** The middles of the spans along the stage's x, y and z. */
  middles: three.Vector3[] = [];

  constructor(palette: Palette) {
    this.lines.material.color = palette.outline;
    this.lines.visible = false;
  }

  /** The spans stand on the sides of `box` that face a camera at `yaw`. */
  update(box: three.Box3, origin: three.Vector3, step: number, yaw: number): void {
    const points: three.Vector3[] = [];
    const colors: number[] = [];
    const centre = box.getCenter(this.lines.position);
    const line = (from: three.Vector3, to: three.Vector3, opacity: number) => {
      points.push(from.clone().sub(centre), to.clone().sub(centre));
      colors.push(1, 1, 1, opacity, 1, 1, 1, opacity);
    };

    const size = box.min.distanceTo(box.max);
    const gap = size * 0.04;
    const low = box.min
      .clone()
      .subScalar(4 * gap)
      .sub(origin)
      .divideScalar(step)
      .floor();
    const high = box.max
      .clone()
      .addScalar(4 * gap)
      .sub(origin)
      .divideScalar(step)
      .ceil();
    const onFloor = (x: number, y: number) =>
      new three.Vector3(origin.x + x * step, origin.y + y * step, box.min.z - size / 1000);
    const opacity = (index: number) => (index % HEAVY_EVERY ? OPACITY.light : OPACITY.heavy);
    for (let x = low.x; x <= high.x; x++) line(onFloor(x, low.y), onFloor(x, high.y), opacity(x));
    for (let y = low.y; y <= high.y; y++) line(onFloor(low.x, y), onFloor(high.x, y), opacity(y));

    const { min, max } = box;
    const [right, front] = [Math.sin(yaw) >= 0, Math.cos(yaw) >= 0];
    const nearX = right ? max.x + gap : min.x - gap;
    const nearY = front ? min.y - gap : max.y + gap;
    const starts = [
      new three.Vector3(min.x, nearY, min.z),
      new three.Vector3(nearX, min.y, min.z),
      new three.Vector3(right ? min.x - gap : max.x + gap, nearY, min.z),
    ];
    this.middles = starts.map((from, axis) => {
      const to = from.clone().setComponent(axis, max.getComponent(axis));
      const tick = new three.Vector3().setComponent(axis ? 0 : 1, gap / 3);
      line(from, to, 1);
      for (const end of [from, to]) line(end.clone().sub(tick), end.clone().add(tick), 1);
      return from.clone().lerp(to, 0.5);
    });

    this.lines.geometry.dispose();
    this.lines.geometry = new three.BufferGeometry()
      .setFromPoints(points)
      .setAttribute("color", new three.Float32BufferAttribute(colors, 4));
  }
}
