import { expect, test } from "vitest";
import { BADGE_CELL, figureOf, spread } from "./labels";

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

test("neither a badge nor its note covers the figure of a line in any direction", () => {
  for (let turn = 0; turn < 6.3; turn += 0.1) {
    const [from, to] = [
      { x: 400, y: 300 },
      { x: 400 + 60 * Math.cos(turn), y: 300 + 60 * Math.sin(turn) },
    ];
    const line = { id: "A", type: "dimension", from, to, words: "22.36 mm" } as const;
    const [label] = spread([{ id: "A", ...from, covered: false, captionWidth: 150 }], 800, 600, [line]);
    const figure = figureOf(line);
    if (!label || !figure) throw new Error("nothing was placed");
    const x = label.x + label.offsetX;
    const [left, right] = [
      x - (label.captionSide === "left" ? 164 : 11),
      x + (label.captionSide === "right" ? 164 : 11),
    ];
    const apart = Math.max(figure.left - right, left - figure.right, Math.abs(label.y + label.offsetY - figure.y) - 18);
    expect(apart).toBeGreaterThan(0);
  }
});
