import { MoveUpRight } from "lucide-preact";
import type { Point } from "../api/messages";
import { typingUnit, withArrow } from "../state/arrows";
import type { Form } from "../state/drafts";
import { beginNote } from "../state/editing";
import { cursor, showHighlight } from "../state/hover";
import { NEW_MARK } from "../state/labels";
import { displayScale } from "../state/lengths";
import { dragged } from "../state/marks";
import { unitsOfPart } from "../state/scene";
import { along, apart, AXES, axisName, between, dot, scaled, unit } from "../state/vectors";
import { words } from "../text/pointing";
import type { Touch } from "../viewer/overlays/sight";
import { hoverFeature } from "./features";
import { roundDragged } from "./rounding";
import type { Aim, Tool } from "./tool";

/** Of an arrow that is made with a click. */
const FIRST_PIXELS = 70;
/** An axis that points at the eye more nearly than this cosine cannot be dragged along. */
const HEAD_ON = 0.97;

/** `length` is in the file's units. */
function arrowAt(start: Touch, direction: Point, length: number): Form | undefined {
  const units = unitsOfPart(start.place.part_id);
  const distance = Number((length * displayScale(units)).toPrecision(6));
  const form: Form = { kind: "arrow", ...start, pointing: {}, figure: {} };
  return distance > 0 ? withArrow(form, { direction, distance, unit: typingUnit(units) }) : undefined;
}

/** Along an axis or the normal where the pointer is near one, else to the surface under it, else across the view. */
function arrowTo(start: Touch, aim: Aim): Form | undefined {
  const { sight, pixel, reach, free } = aim;
  const { place, normal } = start;
  const eye = sight.towardsEye(place.part_id);
  const ways = free ? [] : [...AXES.map(([, way]) => way), normal, scaled(normal, -1)];
  const [nearest] = ways
    .filter((way) => Math.abs(dot(way, eye)) < HEAD_ON)
    .flatMap((way) => {
      const length = sight.onLine(place, way, pixel);
      const tip = length > 0 && sight.pixelOf({ part_id: place.part_id, point: along(place.point, way, length) });
      // Of two that look alike, the one that lies more across the view is meant.
      return tip ? { way, length, miss: Math.hypot(tip.x - pixel.x, tip.y - pixel.y) + Math.abs(dot(way, eye)) } : [];
    })
    .sort((one, other) => one.miss - other.miss);
  if (nearest && nearest.miss <= reach) return arrowAt(start, nearest.way, roundDragged(nearest.length, place, aim));

  const target = sight.surface(pixel)?.place;
  const tip =
    target && sight.inOneFile(target.part_id, place.part_id) ? target.point : sight.onPlane(place, eye, pixel);
  return tip && arrowAt(start, unit(between(place.point, tip)), roundDragged(apart(place.point, tip), place, aim));
}

function click(aim: Aim): void {
  const start = aim.sight.surface(aim.pixel);
  if (!start) return;
  const length = FIRST_PIXELS * aim.sight.pixelSize(start.place);
  const form = arrowAt(start, start.normal, roundDragged(length, start.place, aim, FIRST_PIXELS / 8));
  if (form) beginNote(form);
}

export const arrow: Tool = {
  id: "arrow",
  label: words.tools.arrow,
  hint: () => words.hints.arrow,
  icon: MoveUpRight,
  key: "d",
  cursor: "crosshair",
  hover: hoverFeature,
  click,
  press(pressed) {
    const start = pressed.sight.surface(pressed.pixel);
    if (!start) return undefined;
    showHighlight(undefined);
    return {
      move(aim) {
        const form = arrowTo(start, aim);
        dragged.value = form && { id: NEW_MARK, form };
        cursor.value = {
          ...aim.pixel,
          words: form?.pointing.direction ? axisName(form.pointing.direction) : undefined,
        };
      },
      end(aim, moved) {
        const form = moved ? arrowTo(start, aim) : undefined;
        if (form) beginNote(form);
        else click(pressed);
      },
    };
  },
};
