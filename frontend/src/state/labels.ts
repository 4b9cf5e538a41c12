// Where the marks' labels are on the stage, in CSS pixels.

import { signal } from "@preact/signals";

/** The id of the open note's pin while it is not a mark yet. */
export const NEW_PIN = "new";

export interface Spot {
  id: string;
  x: number;
  y: number;
  /** Behind the model, or on a hidden part. */
  covered: boolean;
}

export interface Label extends Spot {
  /** From the spot to the middle of its badge. */
  offsetX: number;
  offsetY: number;
}

export const labels = signal<Label[]>([]);

/** A badge with a gap around it. */
export const BADGE_CELL = 26;
const RINGS = 12;

/** Straight up first, then further round and further out. */
const OFFSETS = Array.from({ length: RINGS }, (_, index) => index + 1).flatMap((ring) =>
  Array.from({ length: 6 * ring }, (_, step) => {
    const angle = ((step % 2 ? 1 : -1) * Math.ceil(step / 2) * Math.PI) / (3 * ring);
    return { offsetX: Math.sin(angle) * ring * BADGE_CELL, offsetY: -Math.cos(angle) * ring * BADGE_CELL };
  }),
);

/** Gives each spot the nearest free place for its badge. Earlier spots choose first, so a new one moves no other. */
export function spread(spots: Spot[], width: number, height: number): Label[] {
  // Badges by grid cell; two that do not overlap never share one.
  const taken = new Map<number, { x: number; y: number }>();
  const cellOf = (x: number, y: number) => Math.floor(x / BADGE_CELL) * 4096 + Math.floor(y / BADGE_CELL);
  const neighbours = [-4097, -4096, -4095, -1, 0, 1, 4095, 4096, 4097];
  const margin = BADGE_CELL / 2;
  const isFree = (x: number, y: number) =>
    Math.min(x, y, width - x, height - y) >= margin &&
    neighbours.every((step) => {
      const other = taken.get(cellOf(x, y) + step);
      return !other || Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) >= BADGE_CELL;
    });

  return spots.flatMap((spot) => {
    const offset = OFFSETS.find(({ offsetX, offsetY }) => isFree(spot.x + offsetX, spot.y + offsetY));
    if (!offset) return [];
    const [x, y] = [spot.x + offset.offsetX, spot.y + offset.offsetY];
    taken.set(cellOf(x, y), { x, y });
    return { ...spot, ...offset };
  });
}
