// Reads a parameter's number as people type it.

import type { Parameter } from "../api/messages";
import { sourceWords } from "../text/source";
import { parseNumber, type Fault } from "./amounts";

export function parseParameter(typed: string, { min, max }: Pick<Parameter, "min" | "max">): number | Fault {
  const plain = typed.normalize("NFKC").replace(/\s+/g, " ").trim();
  const [, sign, digits = "", exponent = "0"] = /^(?:([-−])|\+)? ?([\d.,/ ]+?)(?:e([-+]?\d+))?$/i.exec(plain) ?? [];
  const size = parseNumber(digits);
  if (typeof size !== "number") return size;
  const value = (sign ? -1 : 1) * (Number(exponent) ? Number(`${size}e${exponent}`) : size);
  if (!Number.isFinite(value)) return { fault: sourceWords.notANumber };
  if (min != null && max != null && (value < min || value > max)) return { fault: sourceWords.outOfRange(min, max) };
  return value;
}
