// Millimetres or inches are a display choice. A number whose units nobody has declared is never converted.

import { computed } from "@preact/signals";
import type { Units } from "../api/messages";
import { text } from "../text";
import { convert, MILLIMETRES, parseAmount, type Fault } from "./amounts";
import { scene } from "./scene";
import { stored } from "./stored";

/** Null until the person chooses, and till then a model in inches or feet is shown in inches. */
export const chosenUnit = stored<"mm" | "in" | null>("unit", null);
export const displayUnit = computed(
  () => chosenUnit.value ?? (["in", "ft"].includes(scene.value?.stage_units ?? "") ? "in" : "mm"),
);

/** How many display units one of a file's units is. */
export const displayScale = (units: Units): number =>
  units === "unspecified" ? 1 : MILLIMETRES[units] / MILLIMETRES[displayUnit.value];

export const unitName = (units: Units): string => (units === "unspecified" ? text.model.noUnit : displayUnit.value);

const decimals = new Intl.NumberFormat("en", { maximumFractionDigits: 3, useGrouping: false, signDisplay: "negative" });
const hundredths = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  useGrouping: false,
  signDisplay: "negative",
});

/** A model without units may be in metres, where three decimals would leave one digit or none. */
const small = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 7,
  roundingPriority: "lessPrecision",
  signDisplay: "negative",
});

/** A length in a file's units, as a bare number of display units. */
export function formatNumber(length: number, units: Units): string {
  const shown = length * displayScale(units);
  const usual = unitName(units) === "mm" && Math.abs(shown) >= 1 ? hundredths : decimals;
  return (units === "unspecified" && Math.abs(shown) < 0.1 ? small : usual).format(shown).replace("-", "−");
}

export const formatLength = (length: number, units: Units): string =>
  `${formatNumber(length, units)} ${unitName(units)}`;

/** In a file's units. Where those are not known, a typed unit has nothing to be converted to. */
export function parseLength(typed: string, units: Units): number | Fault {
  const [, minus, rest = ""] = /^\s*([-−–])?(.*)$/.exec(typed) ?? [];
  const amount = parseAmount(rest, units === "unspecified" ? undefined : displayUnit.value);
  if ("fault" in amount) return amount;
  if (units === "unspecified" && amount.unit) return { fault: text.model.noUnits };
  return (minus ? -1 : 1) * convert(amount.value, amount.unit, units === "unspecified" ? undefined : units);
}
