import type { ShownMark } from "../../state/marks";
import { partName } from "../../state/parts";
import { unitsOfPart } from "../../state/scene";
import type { Wish } from "../../state/wishes";
import { words } from "../../text/pointing";
import { formatPoint } from "../format";
import { Thumbnail } from "./Thumbnail";

function WishLine({ wish: { quantity, relation, typed, unit } }: { wish: Wish }) {
  if (quantity === "keep") return <p class="wish">{words.requirement.keep}</p>;
  const amount = unit && /^[\d\s.,/±+-]*$/.test(typed) ? `${typed}${unit === "deg" ? "°" : ` ${unit}`}` : typed;
  const sign = { equal: "→", min: "≥", max: "≤" }[relation];
  return <p class="wish">{`${words.requirement.quantities[quantity]} ${sign} ${amount}`}</p>;
}

/** What a mark says and where it is, below its row's heading. */
export function MarkDetail({ mark }: { mark: ShownMark }) {
  const { form, note, wish, picture, refusal, saved } = mark;
  const place = form?.place;
  const part = place && (partName(place.part_id) || (saved && "part" in saved && saved.part));
  return (
    <>
      {note && (
        <p class="written" dir="auto">
          {note}
        </p>
      )}
      {wish && mark.state !== "sent" && <WishLine wish={wish} />}
      {picture && <Thumbnail picture={picture} />}
      {place && (
        <p class="coordinates mark-place">
          <span class="clipped">{part}</span>
          <span>{formatPoint(place.point, unitsOfPart(place.part_id))}</span>
        </p>
      )}
      {refusal && <p class="error">{refusal}</p>}
    </>
  );
}
