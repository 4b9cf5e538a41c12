// The section plane as its controls see it: a direction, and a distance along it. All in the first file's frame.

import { batch, computed, signal } from "@preact/signals";
import type { Cut, Point } from "../api/messages";
import { camera } from "./camera";
import { along, dot, scaled, unit } from "./vectors";
import { section } from "./view";

/** Around the parts that are shown. */
export const shownBounds = signal<[Point, Point] | undefined>(undefined);
/** Where the plane's handle is on the screen, and how far it moves there for each unit of offset. */
export const sectionHandle = signal<{ x: number; y: number; dx: number; dy: number } | undefined>(undefined);
/** The view waits for a click on a face, and for what. */
export const wantedFace = signal<"section" | "look" | undefined>(undefined);

const face = signal<Cut | undefined>(undefined);

const PARALLEL = 1 - 1e-9;
const AXES: Point[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Offsets count from the face that was chosen, or else from the origin. A flip does not change them. */
export const ruler = computed(() => {
  if (!section.value || !shownBounds.value) return undefined;
  const normal = unit(section.value.normal);
  const from = face.value && Math.abs(dot(face.value.normal, normal)) > PARALLEL ? face.value : undefined;
  const axis = from ? -1 : AXES.findIndex((candidate) => Math.abs(dot(candidate, normal)) > PARALLEL);
  const direction = from?.normal ?? AXES[axis] ?? normal;
  const zero = from ? dot(from.point, direction) : 0;
  const [low, high] = shownBounds.value;
  const reach = (sign: number) =>
    dot(low.map((value, index) => (sign * (direction[index] ?? 0) > 0 ? high[index] : value)) as Point, direction);
  const offset = dot(section.value.point, direction) - zero;
  return { axis, direction, offset, least: reach(-1) - zero, most: reach(1) - zero };
});

/** Through the middle of the model, open towards the camera. Without an axis, the one that faces it best. */
export function cutAlong(axis?: number): void {
  const [bounds, seenBy] = [shownBounds.peek(), camera.peek()?.describe()];
  if (!bounds || !seenBy) return;
  const facing = AXES.map((direction) => dot(direction, seenBy.position) - dot(direction, seenBy.target));
  const chosen = axis ?? facing.map(Math.abs).indexOf(Math.max(...facing.map(Math.abs)));
  const point = bounds[0].map((low, index) => (low + (bounds[1][index] ?? low)) / 2) as Point;
  batch(() => {
    face.value = undefined;
    section.value = { point, normal: scaled(AXES[chosen] ?? [0, 0, 1], (facing[chosen] ?? 0) < 0 ? -1 : 1) };
  });
}

export function cutAtFace(cut: Cut): void {
  batch(() => (section.value = face.value = cut));
}

export function moveSection(offset: number): void {
  const [cut, now] = [section.peek(), ruler.peek()];
  if (!cut || !now) return;
  section.value = { ...cut, point: along(cut.point, now.direction, offset - now.offset) };
}

export function flipSection(): void {
  const cut = section.peek();
  if (cut) section.value = { ...cut, normal: scaled(cut.normal, -1) };
}
