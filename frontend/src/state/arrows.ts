import type { Point, Units } from "../api/messages";
import type { Arrow, LengthUnit } from "../api/pointing";
import { words } from "../text/pointing";
import { convert, parseAmount, type Fault } from "./amounts";
import type { Form, OpenNote } from "./drafts";
import { displayUnit } from "./lengths";
import { unitsOfPart } from "./scene";
import { along } from "./vectors";

/** What a number means when it is typed without a unit, for a file in these units. */
export const typingUnit = (units: Units): LengthUnit | undefined =>
  units === "unspecified" ? undefined : displayUnit.value;

export function withArrow(form: Form, { direction, distance, unit }: Omit<Arrow, "to">): Form {
  const units = unitsOfPart(form.place.part_id);
  const length = convert(distance, unit ?? undefined, units === "unspecified" ? "mm" : units);
  const to: Point = along(form.place.point, direction, length);
  const pointing = { direction, distance, unit };
  return { ...form, kind: "arrow", pointing, figure: { ...form.figure, arrow: { ...pointing, to } } };
}

/** The note's form with its typed distance, which keeps the unit that it was typed in. */
export function typedArrow(open: OpenNote): Form | Fault {
  const { arrow } = open.figure;
  if (!arrow || open.typedDistance === undefined) return open;
  const amount = parseAmount(open.typedDistance, typingUnit(unitsOfPart(open.place.part_id)));
  if ("fault" in amount) return amount;
  if (!amount.value) return { fault: words.amount.positive };
  return withArrow(open, { direction: arrow.direction, distance: amount.value, unit: amount.unit as LengthUnit });
}
