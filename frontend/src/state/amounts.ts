// Reads lengths and angles as people type them.

import type { LengthUnit } from "../api/pointing";
import { words } from "../text/pointing";

export const MILLIMETRES = { mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8 };

export type Unit = LengthUnit | "deg";

export interface Amount {
  value: number;
  unit?: Unit;
}

/** Why a text was not understood, in words for the person who typed it. */
export interface Fault {
  fault: string;
}

const UNIT_NAMES: [RegExp, Unit][] = [
  [/^(mm|millimet(re|er)s?)$/, "mm"],
  [/^(cm|centimet(re|er)s?)$/, "cm"],
  [/^(m|met(re|er)s?)$/, "m"],
  [/^(in\.?|inch(es)?|["”“]|′′|'')$/, "in"],
  [/^(ft\.?|foot|feet|['’′])$/, "ft"],
  [/^(°|deg(rees?)?)$/, "deg"],
];
const LARGEST = 1e12;

export function parseNumber(typed: string): number | Fault {
  const fraction = /^(?:(\d+)[ -])?(\d+) ?\/ ?(\d+)$/.exec(typed);
  if (fraction) return Number(fraction[1] ?? 0) + Number(fraction[2]) / Number(fraction[3]);
  if (/^[1-9]\d{0,2},\d{3}$/.test(typed)) {
    return { fault: words.amount.ambiguous(typed, typed.replace(",", ""), typed.replace(",", ".")) };
  }
  if (/^(\d+[.,]?\d*|[.,]\d+)$/.test(typed)) return Number(typed.replace(",", "."));
  const grouped = /^([1-9]\d{0,2}([ ,.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(typed);
  return grouped ? Number(`${grouped[1]?.replace(/\D/g, "") ?? ""}.${grouped[3] ?? 0}`) : NaN;
}

/** A number without a unit is in `usual`. With `usual` degrees, only an angle is taken, and otherwise only a length. */
export function parseAmount(typed: string, usual: Unit | undefined): Amount | Fault {
  const plain = typed
    // Normalising would turn 1½ into 11/2, and the º that many keyboards have for degrees into a letter.
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .replace("º", "°")
    .normalize("NFKC")
    .replace("⁄", "/")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
  const [, digits = "", name = ""] = /^[ø⌀r+]? ?([\d.,/ -]*[\d.,]) ?(\D*)$/.exec(plain) ?? [];
  const value = parseNumber(digits);
  if (typeof value !== "number") return value;
  const unit = name ? UNIT_NAMES.find(([pattern]) => pattern.test(name))?.[1] : usual;
  if (!(value <= LARGEST) || (name && !unit)) return { fault: words.amount.unreadable };
  if ((unit === "deg") !== (usual === "deg")) {
    return { fault: usual === "deg" ? words.amount.notAngle : words.amount.notLength };
  }
  return { value, unit };
}

/** Unchanged unless both are units of length. */
export const convert = (value: number, from: Unit | undefined, to: Unit | undefined): number =>
  from && to && from !== "deg" && to !== "deg" ? (value * MILLIMETRES[from]) / MILLIMETRES[to] : value;

const typedFigures = new Intl.NumberFormat("en", { maximumSignificantDigits: 9, useGrouping: false });

/** In a form that `parseAmount` reads back. */
export const writeAmount = ({ value, unit }: Amount): string =>
  typedFigures.format(value) + (unit === "deg" ? "°" : unit ? ` ${unit}` : "");
