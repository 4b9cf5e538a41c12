// Where the marks' labels, arrows and dimension lines are on the stage, in CSS pixels.

import { signal } from "@preact/signals";

/** The id of the open note while it is not a mark yet. */
export const NEW_MARK = "new";

export interface Pixel {
  x: number;
  y: number;
}

export interface LabelSpot extends Pixel {
  id: string;
  /** Behind the model, or on a hidden part. */
  covered: boolean;
  /** The width that its note would take beside the badge. */
  captionWidth?: number;
}

export interface Label extends LabelSpot {
  /** From the spot to the middle of its badge. */
  offsetX: number;
  offsetY: number;
  /** Where there is room for its note. */
  captionSide?: "left" | "right";
}

export interface Annotation {
  id: string;
  type: "arrow" | "dimension" | "snap";
  from: Pixel;
  to: Pixel;
  words?: string;
  /** It belongs to the cursor or to the private reading, not to a mark. */
  passing?: boolean;
}

/** A line of text or a badge. Another whose middle is nearer to `y` than `reach` would touch it. */
interface Strip {
  left: number;
  right: number;
  y: number;
  reach: number;
}

export const labels = signal<Label[]>([]);
export const annotations = signal<Annotation[]>([]);

/** A badge with a gap around it. */
export const BADGE_CELL = 26;
const RINGS = 12;
/** More notes than this cannot be read at once. */
const MOST_CAPTIONS = 40;

/** A generous width for a character of `.annotations text` in styles/marks.css. */
const FIGURE_CHARACTER = 8;

/** Where a line's words stand, clear of it: below it, or beside a steep one. */
export function figureOf({ from, to, words }: Annotation): Strip | undefined {
  if (!words) return undefined;
  const [across, down] = [to.x - from.x, to.y - from.y];
  const half = (words.length * FIGURE_CHARACTER) / 2;
  const steep = Math.abs(down) > Math.abs(across) / 2;
  const x = from.x + across / 2 + (steep ? (across * down > 0 ? -1 : 1) * (half + 6) : 0);
  return { left: x - half, right: x + half, y: from.y + down / 2 + (steep ? 4 : 16), reach: BADGE_CELL - 6 };
}

const touches = (strips: Strip[], left: number, right: number, y: number) =>
  strips.some((strip) => strip.left < right && left < strip.right && Math.abs(strip.y - y) < strip.reach);

/** Straight up first, then further round and further out. */
const OFFSETS = Array.from({ length: RINGS }, (_, index) => index + 1).flatMap((ring) =>
  Array.from({ length: 6 * ring }, (_, step) => {
    const angle = ((step % 2 ? 1 : -1) * Math.ceil(step / 2) * Math.PI) / (3 * ring);
    return { offsetX: Math.sin(angle) * ring * BADGE_CELL, offsetY: -Math.cos(angle) * ring * BADGE_CELL };
  }),
);

/** Gives each spot the nearest free place for its badge. Earlier spots choose first, so a new one moves no other. */
export function spread(spots: LabelSpot[], width: number, height: number, lines: Annotation[] = []): Label[] {
  const figures = lines.flatMap((line) => figureOf(line) ?? []);
  // Badges by grid cell; two that do not overlap never share one.
  const taken = new Map<number, Pixel>();
  const cellOf = (x: number, y: number) => Math.floor(x / BADGE_CELL) * 4096 + Math.floor(y / BADGE_CELL);
  const neighbours = [-4097, -4096, -4095, -1, 0, 1, 4095, 4096, 4097];
  const margin = BADGE_CELL / 2;
  const isFree = (x: number, y: number) =>
    Math.min(x, y, width - x, height - y) >= margin &&
    neighbours.every((step) => {
      const other = taken.get(cellOf(x, y) + step);
      return !other || Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) >= BADGE_CELL;
    }) &&
    !touches(figures, x - margin, x + margin, y);

  const placed = spots.flatMap((spot) => {
    const offset = OFFSETS.find(({ offsetX, offsetY }) => isFree(spot.x + offsetX, spot.y + offsetY));
    if (!offset) return [];
    const [x, y] = [spot.x + offset.offsetX, spot.y + offset.offsetY];
    taken.set(cellOf(x, y), { x, y });
    return { ...spot, ...offset };
  });
  return captioned(placed, width, figures);
}

/** A note is shown only where it covers no badge, spot, figure or other note. */
function captioned(placed: Label[], width: number, figures: Strip[]): Label[] {
  const half = BADGE_CELL / 2;
  const taken = placed.flatMap(({ x, y, offsetX, offsetY }) => [
    { left: x + offsetX - half, right: x + offsetX + half, y: y + offsetY, reach: BADGE_CELL - 2 },
    { left: x, right: x, y, reach: half },
  ]);
  taken.push(...figures);
  let tried = 0;
  return placed.map((label) => {
    const { captionWidth, covered } = label;
    if (!captionWidth || covered || tried++ >= MOST_CAPTIONS) return label;
    const [x, y] = [label.x + label.offsetX, label.y + label.offsetY];
    for (const captionSide of ["right", "left"] as const) {
      const left = captionSide === "right" ? x + half + 1 : x - half - 1 - captionWidth;
      const right = left + captionWidth;
      if (touches(taken, left, right, y) || left < 0 || right > width) continue;
      taken.push({ left, right, y, reach: BADGE_CELL - 2 });
      return { ...label, captionSide };
    }
    return label;
  });
}
