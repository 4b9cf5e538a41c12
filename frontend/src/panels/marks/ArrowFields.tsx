import type { Point } from "../../api/messages";
import type { Arrow } from "../../api/pointing";
import { writeAmount } from "../../state/amounts";
import { typedArrow, withArrow } from "../../state/arrows";
import type { OpenNote } from "../../state/drafts";
import { changeOpenNote, reshapeOpenNote } from "../../state/editing";
import { unitName } from "../../state/lengths";
import { unitsOfPart } from "../../state/scene";
import { AXES, axisName, isSameWay, scaled } from "../../state/vectors";
import { words } from "../../text/pointing";
import { AmountField } from "./AmountField";

export function ArrowFields({ open, arrow }: { open: OpenNote; arrow: Arrow }) {
  const { normal } = open;
  const named = (name: string, way: Point): [string, Point] => [[name, axisName(way)].filter(Boolean).join(", "), way];
  const square = normal ? [named(words.arrow.out, normal), named(words.arrow.in, scaled(normal, -1))] : [];
  const ways = [...square, ...AXES, [words.arrow.drawn, arrow.direction] as [string, Point]].filter(
    ([, way], index, all) => all.findIndex(([, other]) => isSameWay(other, way)) === index,
  );
  const typed = typedArrow(open);

  const type = (typedDistance: string) => {
    const form = typedArrow({ ...open, typedDistance });
    changeOpenNote({ ...("fault" in form ? {} : form), typedDistance });
  };
  const turn = (index: number) => {
    reshapeOpenNote(withArrow(open, { ...arrow, direction: ways[index]?.[1] ?? arrow.direction }));
  };
  return (
    <div class="fields">
      <select
        aria-label={words.arrow.direction}
        value={ways.findIndex(([, way]) => isSameWay(way, arrow.direction))}
        onChange={(event) => turn(event.currentTarget.selectedIndex)}
      >
        {ways.map(([name], index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </select>
      <AmountField
        label={words.arrow.distance}
        value={open.typedDistance ?? writeAmount({ value: arrow.distance, unit: arrow.unit ?? undefined })}
        unit={unitName(unitsOfPart(open.place.part_id))}
        fault={"fault" in typed ? typed.fault : undefined}
        onInput={type}
      />
    </div>
  );
}
