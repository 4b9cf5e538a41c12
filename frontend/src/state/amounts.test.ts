import { expect, test, vi } from "vitest";
import { parseAmount, writeAmount } from "./amounts";

// Storage needs a page.
vi.mock("./stored", () => ({ stored: () => ({}) }));

test.each([
  ["6,5", 6.5, "mm"],
  [" 6.5 mm ", 6.5, "mm"],
  ["6.5MM", 6.5, "mm"],
  ["６．５ ㎜", 6.5, "mm"],
  ["Ø6,50", 6.5, "mm"],
  [".5", 0.5, "mm"],
  ["0,125 in", 0.125, "in"],
  ["1.234", 1.234, "mm"],
  ["1234,567", 1234.567, "mm"],
  ["1,234.5", 1234.5, "mm"],
  ["1.234,5", 1234.5, "mm"],
  ["1\u00a0234,5", 1234.5, "mm"],
  ["1/4 in", 0.25, "in"],
  ['1-1/4"', 1.25, "in"],
  ["1½″", 1.5, "in"],
  ["2 feet", 2, "ft"],
])("%s is %d %s", (typed, value, unit) => {
  expect(parseAmount(typed, "mm")).toEqual({ value, unit });
});

test.each(["", "-3", "1/0", "0/0", "6 5", "1,2,3", "1.2.3", "3 apples", "5-6", "30°", "1 ft 2 in"])(
  "%s is no length",
  (typed) => {
    expect(parseAmount(typed, "mm")).toHaveProperty("fault");
  },
);

test("a comma before three digits is not guessed", () => {
  expect(parseAmount("1,234 mm", "mm")).toEqual({ fault: "1,234 could be 1234 or 1.234. Type one of those." });
});

test("an angle takes no length, and a number has no unit where the file has none", () => {
  expect(parseAmount("22,5º", "deg")).toEqual({ value: 22.5, unit: "deg" });
  expect(parseAmount("3 mm", "deg")).toHaveProperty("fault");
  expect(parseAmount("3", undefined)).toEqual({ value: 3 });
});

test.each([1e-7, 0.25, 1234, 1234.567])("%d is read back as it was written", (value) => {
  expect(parseAmount(writeAmount({ value, unit: "in" }), "mm")).toEqual({ value, unit: "in" });
});
