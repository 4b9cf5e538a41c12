import type { Point } from "../api/messages";
import type { Sketch } from "../api/pointing";
import type { Form } from "./drafts";
import { along, between, dot, planeAxes } from "./vectors";

const CIRCLE_SIDES = 96;

export const withSketch = (form: Pick<Form, "place" | "normal">, sketch: Sketch): Form => ({
  kind: "sketch",
  place: form.place,
  normal: form.normal,
  pointing: { sketch },
  figure: { sketch },
});

/** Each shape as a polyline. */
export function pathsOf({ shapes, normal }: Sketch): Point[][] {
  const [across, up] = planeAxes(normal);
  return shapes.map(({ type, points, radius }) => {
    const [first] = points;
    if (!first || !radius) return first && type === "rectangle" ? [...points, first] : points;
    return Array.from({ length: CIRCLE_SIDES + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / CIRCLE_SIDES;
      return along(along(first, across, radius * Math.cos(angle)), up, radius * Math.sin(angle));
    });
  });
}

/** The same drawing on another plane, with what was at `from` now at `to`. */
export function carried(sketch: Sketch, from: Point, to: Point, normal: Point): Sketch {
  const [[oldAcross, oldUp], [across, up]] = [planeAxes(sketch.normal), planeAxes(normal)];
  const move = (point: Point) => {
    const offset = between(from, point);
    return along(along(to, across, dot(offset, oldAcross)), up, dot(offset, oldUp));
  };
  return { ...sketch, normal, shapes: sketch.shapes.map((shape) => ({ ...shape, points: shape.points.map(move) })) };
}
