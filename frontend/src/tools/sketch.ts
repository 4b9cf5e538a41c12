import { signal } from "@preact/signals";
import { PencilLine } from "lucide-preact";
import type { Point } from "../api/messages";
import type { SketchShape, Spot } from "../api/pointing";
import { report } from "../state/alert";
import { openNote, type Form } from "../state/drafts";
import { beginNote, reshapeOpenNote } from "../state/editing";
import { cursor } from "../state/hover";
import { NEW_MARK } from "../state/labels";
import { dragged, openId } from "../state/marks";
import { unitsOfPart } from "../state/scene";
import { withSketch } from "../state/sketches";
import { along, apart, between, dot, isSameWay, planeAxes, unit } from "../state/vectors";
import { section } from "../state/view";
import { shapeSize } from "../state/wording";
import { words } from "../text/pointing";
import { roundDragged } from "./rounding";
import { choice, type Aim, type Tool } from "./tool";

// As in meshcue/contract/feedback/sketches.py.
const MOST_SHAPES = 100;
const MOST_POINTS = 2_000;
/** Between the points of a stroke. */
const STEP_PIXELS = 3;

const TYPES = ["stroke", "line", "circle", "rectangle"] as const;
const PLANES = ["onFace", "onSection"] as const;
const type = signal<SketchShape["type"]>("stroke");
const plane = signal<(typeof PLANES)[number]>("onFace");

/** A shape that has been begun. `place` is its first point. */
interface Start {
  place: Spot;
  normal: Point;
  onSection: boolean;
  /** The open sketch, when the shape goes into that. */
  sheet?: Form;
  trail: Point[];
}

/** The first of two clicks. */
const pending = signal<Start | undefined>(undefined);

/** Beside the model, the open sketch's plane goes on. So it does over other faces, where a rib would stand. */
function startAt({ sight, pixel }: Aim): Start | undefined {
  const open = openNote.peek();
  const drawn = open?.figure.sketch;
  const origin = drawn?.shapes[0]?.points[0];
  const [touch, cut] = [sight.surface(pixel), sight.section(pixel)];
  if (
    open &&
    drawn &&
    origin &&
    (!cut || Boolean(drawn.section) === (cut.onCap || plane.peek() === "onSection" || !touch))
  ) {
    const { part_id } = open.place;
    const point = sight.onPlane({ part_id, point: origin }, drawn.normal, pixel);
    const place = point && { part_id, point };
    // A face that hides the plane is a place for a sketch of its own.
    const lift =
      place && touch && !drawn.section ? dot(between(place.point, touch.place.point), sight.towardsEye(part_id)) : 0;
    const hidden = place && touch && lift > 2 * sight.pixelSize(place) && !isSameWay(touch.normal, drawn.normal);
    const elsewhere = touch && !sight.inOneFile(touch.place.part_id, part_id);
    if (place && !hidden && !elsewhere && sight.isCloseToPart(place)) {
      return { place, normal: drawn.normal, onSection: Boolean(drawn.section), sheet: open, trail: [place.point] };
    }
  }
  const onSection =
    cut !== undefined && (cut.onCap || (plane.peek() === "onSection" && sight.isCloseToPart(cut.place)));
  const found = onSection ? cut : touch;
  return found && { place: found.place, normal: found.normal, onSection, trail: [found.place.point] };
}

function shapeTo({ place, normal, trail }: Start, aim: Aim, drawn: SketchShape["type"]): SketchShape | undefined {
  const [from, to] = [place.point, aim.sight.onPlane(place, normal, aim.pixel)];
  const pixelSize = aim.sight.pixelSize(place);
  if (drawn === "stroke") {
    if (to && apart(trail.at(-1) ?? from, to) >= STEP_PIXELS * pixelSize) trail.push(to);
    const every = Math.ceil(trail.length / (MOST_POINTS - 1));
    const points = trail.filter((_, index) => index % every === 0 || index === trail.length - 1);
    return trail.length > 1 ? { type: drawn, points } : undefined;
  }
  if (!to) return undefined;
  const round = (length: number) => roundDragged(length, place, aim);
  const [across, up] = planeAxes(normal);
  const [width, height] = [dot(between(from, to), across), dot(between(from, to), up)];
  if (drawn === "circle") {
    const radius = round(2 * apart(from, to)) / 2;
    return radius ? { type: drawn, points: [from], radius } : undefined;
  }
  if (drawn === "rectangle") {
    const [beside, above] = [along(from, across, round(width)), along(from, up, round(height))];
    const points = [from, beside, along(beside, up, round(height)), above];
    return round(width) && round(height) ? { type: drawn, points } : undefined;
  }
  const square = !aim.free && Math.min(Math.abs(width), Math.abs(height)) < (aim.reach / 2) * pixelSize;
  const [way, length] = !square
    ? [unit(between(from, to)), apart(from, to)]
    : Math.abs(width) > Math.abs(height)
      ? [across, width]
      : [up, height];
  return round(length) ? { type: drawn, points: [from, along(from, way, round(length))] } : undefined;
}

/** The sheet may have been saved or cancelled between two clicks. */
const sheetOf = ({ sheet }: Start) => (sheet && openNote.peek()?.figure.sketch ? openNote.peek() : undefined);

function formWith(start: Start, shape: SketchShape): Form {
  const sheet = sheetOf(start);
  const shapes = [...(sheet?.figure.sketch?.shapes ?? []), shape];
  return withSketch(sheet ?? start, { normal: start.normal, section: start.onSection || undefined, shapes });
}

function preview(start: Start, aim: Aim, drawn: SketchShape["type"]): void {
  const shape = shapeTo(start, aim, drawn);
  dragged.value = shape && { id: (sheetOf(start) && openId.peek()) ?? NEW_MARK, form: formWith(start, shape) };
  cursor.value = { ...aim.pixel, words: shape && shapeSize(shape, unitsOfPart(start.place.part_id)) };
}

function finish(start: Start, aim: Aim, drawn: SketchShape["type"]): void {
  const shape = shapeTo(start, aim, drawn);
  reset();
  if (!shape) return;
  const form = formWith(start, shape);
  if (!sheetOf(start)) beginNote(form);
  else if (form.figure.sketch && form.figure.sketch.shapes.length > MOST_SHAPES) report(words.sketch.full(MOST_SHAPES));
  else reshapeOpenNote(form);
}

/** Two clicks with the pen draw a line. */
const clickedType = () => (type.peek() === "stroke" ? "line" : type.peek());

function click(aim: Aim): void {
  const start = pending.peek();
  if (start) finish(start, aim, clickedType());
  else pending.value = startAt(aim);
}

function reset(): void {
  pending.value = dragged.value = undefined;
}

export const firstClick = () => pending.value?.place;

export const sketch: Tool = {
  id: "sketch",
  label: words.tools.sketch,
  hint: () => (pending.value ? words.hints.secondPoint : words.hints[type.value]),
  icon: PencilLine,
  key: "s",
  cursor: "crosshair",
  options: () => [
    choice(words.sketch.shape, type.value, words.sketch, TYPES, (value) => (type.value = value)),
    ...(section.value
      ? [choice(words.sketch.plane, plane.value, words.sketch, PLANES, (value) => (plane.value = value))]
      : []),
  ],
  hover(aim) {
    const start = pending.peek();
    if (start) preview(start, aim, clickedType());
  },
  click,
  reset,
  press(pressed) {
    const start = pending.peek() ? undefined : startAt(pressed);
    return (
      start && {
        move: (aim) => preview(start, aim, type.peek()),
        end: (aim, moved) => (moved ? finish(start, aim, type.peek()) : click(pressed)),
      }
    );
  },
};
