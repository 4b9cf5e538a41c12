// A requirement while it is being typed, and what a mark offers to require.

import type { Figure, Quantity, Requirement, RequirementInput } from "../api/pointing";
import { words } from "../text/pointing";
import { convert, parseAmount, writeAmount, type Fault, type Unit } from "./amounts";

export interface Wish {
  quantity: Quantity;
  relation: "equal" | "min" | "max";
  typed: string;
  /** Of a number that is typed without one: what the field showed at the time. */
  unit?: Unit;
}

export type Dimension = Exclude<Quantity, "keep">;

/** In the file's units, or degrees. It follows `readings_of` in meshcue/contract/feedback/readings.py. */
export function dimensionsOf({ measure, edge, feature, thickness }: Figure): [Dimension, number][] {
  const source = measure ?? feature;
  const radius = measure ? measure.radius : (edge?.radius ?? feature?.radius ?? (feature?.diameter ?? NaN) / 2);
  const found: [Dimension, number | null | undefined][] = [
    ["distance", measure?.center_distance ?? measure?.distance ?? measure?.length],
    ["clearance", measure?.distance],
    ["diameter", measure ? measure.diameter : 2 * (radius ?? NaN)],
    ["radius", radius],
    ["depth", source?.depth ?? source?.height],
    ["width", source?.width ?? source?.across_flats],
    ["angle", source?.angle],
    ["thickness", measure ? measure.thickness : thickness],
  ];
  return found.filter((entry): entry is [Dimension, number] => Number.isFinite(entry[1]));
}

/** `6.5`, `6.5 mm ±0.1` or `6.5 +/- 0.1 mm`: a unit on either number serves both. */
export function requirementOf({ quantity, relation, typed, unit: usual }: Wish): RequirementInput | Fault {
  if (quantity === "keep") return { quantity };
  const [main = "", margin, ...rest] = typed.split(/±|\+\/?-/);
  if (rest.length) return { fault: words.amount.unreadable };
  const alone = margin === undefined ? undefined : parseAmount(margin, usual);
  const amount = parseAmount(main, alone && "unit" in alone ? alone.unit : usual);
  if ("fault" in amount) return amount;
  const { value, unit } = amount;
  if (margin === undefined) return { quantity, unit, [relation === "equal" ? "value" : relation]: value };
  if (relation !== "equal") return { fault: words.amount.tolerance };
  const tolerance = parseAmount(margin, unit);
  if ("fault" in tolerance) return tolerance;
  return { quantity, unit, value, tolerance: convert(tolerance.value, tolerance.unit, unit) };
}

export function wishOf({ quantity, target, min, max, unit: stated }: Requirement): Wish {
  const unit = stated ?? undefined;
  if (min == null || max == null) {
    const typed = quantity === "keep" ? "" : writeAmount({ value: min ?? max ?? 0, unit });
    return { quantity, relation: min == null ? "max" : "min", typed, unit };
  }
  const value = writeAmount({ value: target ?? (min + max) / 2, unit });
  const tolerance = writeAmount({ value: Number(((max - min) / 2).toPrecision(6)) });
  return { quantity, relation: "equal", typed: `${value} ±${tolerance}`, unit };
}
