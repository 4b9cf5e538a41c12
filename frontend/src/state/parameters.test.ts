import { expect, test } from "vitest";
import { parseParameter } from "./parameters";

test.each([
  ["2,5", 2.5],
  [" -0.4 ", -0.4],
  ["−3", -3],
  ["1/4", 0.25],
  ["1e-7", 1e-7],
  ["１２", 12],
  ["1 250", 1250],
])("%s is %d", (typed, value) => expect(parseParameter(typed, {})).toBe(value));

test.each(["", "-", "1,250", "40mm", "1/0", "1e999", "2+2"])("%s is refused", (typed) =>
  expect(parseParameter(typed, {})).toHaveProperty("fault"),
);

test("a range holds at both ends", () => {
  const read = ["29.9", "30", "120", "121"].map((typed) => parseParameter(typed, { min: 30, max: 120 }));
  expect(read.map((value) => typeof value)).toEqual(["object", "number", "number", "object"]);
});
