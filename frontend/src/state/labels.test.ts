import { expect, test } from "vitest";
import { BADGE_CELL, spread } from "./labels";

test.each([
  [400, 300],
  [2, 2],
])("badges crowded at %d, %d neither cover each other nor leave the stage", (x, y) => {
  const spots = Array.from({ length: 40 }, (_, index) => ({
    id: String(index),
    x: x + (index % 7),
    y,
    covered: false,
  }));
  const badges = spread(spots, 800, 600).map((label) => [label.x + label.offsetX, label.y + label.offsetY] as const);
  expect(badges).toHaveLength(spots.length);
  badges.forEach(([left, top], index) => {
    expect(Math.min(left, top)).toBeGreaterThanOrEqual(BADGE_CELL / 2);
    for (const [otherLeft, otherTop] of badges.slice(0, index)) {
      expect(Math.hypot(left - otherLeft, top - otherTop)).toBeGreaterThanOrEqual(BADGE_CELL);
    }
  });
});
