// The contract's types for what a mark is on and what it covers.

import type { Mark, Point } from "./messages";
import type { Answer, Input } from "./routes";

type MarkInput = Input<"mark">;

export type Kind = Mark["kind"];
export type Region = NonNullable<Mark["region"]>;
export type Patch = NonNullable<Region["coverage"]>[number];
export type Edge = NonNullable<Mark["edge"]>;
export type Arrow = NonNullable<Mark["arrow"]>;
export type Sketch = NonNullable<Mark["sketch"]>;
export type SketchShape = Sketch["shapes"][number];
export type Feature = NonNullable<Mark["feature"]>;
export type Requirement = NonNullable<Mark["requirement"]>;
export type RequirementInput = NonNullable<MarkInput["requirement"]>;
export type Quantity = Requirement["quantity"];
export type LengthUnit = NonNullable<Arrow["unit"]>;
export type Snap = NonNullable<Answer<"preview">["snap"]>;

type Measured = Answer<"measure">["a"] & { outline?: Point[] | null };

/** What `measure` answers and a measure mark holds. */
export type Measurement = Omit<NonNullable<Mark["measure"]>, "a" | "b"> &
  Pick<Answer<"measure">, "delta" | "center_delta"> & { a: Measured; b?: Measured | null };

/** A point of a part, in its file's frame. Without an anchor, the server takes the part's nearest surface. */
export type Spot = Pick<Mark, "part_id" | "point"> & Partial<Pick<Mark, "face" | "barycentric">>;

/** What the server needs besides a place to make a mark of some kind. */
export type Pointing = Pick<MarkInput, "picks"> &
  Partial<Pick<Region, "spread" | "radius" | "coverage"> & Pick<Edge, "tangent"> & Omit<Arrow, "to">> &
  Pick<Mark, "sketch" | "file"> & { a?: string; b?: string | null };

/** What is drawn for a mark, and what is known about its place. */
export type Figure = Pick<Mark, "feature" | "thickness" | "region" | "edge" | "arrow" | "sketch"> & {
  measure?: Measurement | null;
};

/** The contract takes an anchor or a point, never both. */
export const placeInput = ({ part_id, face, barycentric, point }: Spot) =>
  face === undefined ? { part_id, point } : { part_id, face, barycentric };
