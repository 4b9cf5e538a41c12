import type { Quantity } from "../../api/pointing";
import { typingUnit } from "../../state/arrows";
import type { OpenNote } from "../../state/drafts";
import { changeOpenNote } from "../../state/editing";
import { formatLength, formatNumber, unitName } from "../../state/lengths";
import { unitsOfPart } from "../../state/scene";
import { dimensionsOf, requirementOf, type Wish } from "../../state/wishes";
import { formatAngle } from "../../state/wording";
import { words } from "../../text/pointing";
import { AmountField } from "./AmountField";

const { quantities, relations } = words.requirement;

interface Props {
  open: Pick<OpenNote, "wish" | "place" | "figure">;
  change?: (changed: { wish?: Wish }) => void;
}

/** Offers whatever the mark can measure, each beside its present value. */
export function RequirementFields({ open, change = changeOpenNote }: Props) {
  const { wish } = open;
  const units = unitsOfPart(open.place.part_id);
  const dimensions = new Map(dimensionsOf(open.figure));
  const wanted = wish && wish.quantity !== "keep" ? wish.quantity : undefined;
  const present = wanted && dimensions.get(wanted);
  const stated = wish && requirementOf(wish);

  const choose = (value: string) => {
    const quantity = value as Quantity | "";
    const unit = quantity === "angle" ? "deg" : typingUnit(units);
    const relation = quantity === "thickness" || quantity === "clearance" ? "min" : "equal";
    change({ wish: quantity ? { quantity, relation, typed: wish?.typed ?? "", unit } : undefined });
  };
  return (
    <div class="fields">
      <select
        class="wide"
        aria-label={words.requirement.label}
        data-empty={!wish}
        value={wish?.quantity ?? ""}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">{words.requirement.none}</option>
        {[...dimensions].map(([quantity, value]) => (
          <option key={quantity} value={quantity}>
            {words.requirement.now(
              quantities[quantity],
              quantity === "angle" ? formatAngle(value) : formatLength(value, units),
            )}
          </option>
        ))}
        {wanted && present === undefined && <option value={wanted}>{quantities[wanted]}</option>}
        <option value="keep">{words.requirement.keep}</option>
      </select>
      {wish && wanted && (
        <>
          <select
            aria-label={words.requirement.relation}
            value={wish.relation}
            onChange={(event) => change({ wish: { ...wish, relation: event.currentTarget.value as Wish["relation"] } })}
          >
            {Object.entries(relations).map(([relation, name]) => (
              <option key={relation} value={relation}>
                {name}
              </option>
            ))}
          </select>
          <AmountField
            label={words.requirement.wanted}
            value={wish.typed}
            unit={wish.unit === "deg" ? "°" : (wish.unit ?? unitName("unspecified"))}
            placeholder={
              present === undefined || wanted === "angle" || wish.unit !== typingUnit(units)
                ? undefined
                : formatNumber(present, units)
            }
            fault={stated && "fault" in stated ? stated.fault : undefined}
            onInput={(typed) => change({ wish: { ...wish, typed } })}
          />
        </>
      )}
    </div>
  );
}
