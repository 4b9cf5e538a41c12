// Moving a mark that has not been sent, by dragging its label or with a click.

import { report } from "../state/alert";
import { withArrow } from "../state/arrows";
import { originOf } from "../state/delivery";
import type { Form } from "../state/drafts";
import { moveMark, reshapeOpenNote } from "../state/editing";
import { dragged, drawnForms, marks, openId } from "../state/marks";
import { shownVersion } from "../state/project";
import { remeasured } from "../state/reading";
import { carried, withSketch } from "../state/sketches";
import { pickAt } from "./measure";
import type { Aim, Gesture } from "./tool";

/** Quick enough for every frame of a drag, so paint and a measurement's figure wait for `drop`. */
function heldAt(form: Form, { sight, pixel }: Aim): Form | undefined {
  const { arrow, sketch } = form.figure;
  if (sketch?.section) {
    const { part_id } = form.place;
    const from = sketch.shapes[0]?.points[0] ?? form.place.point;
    const point = sight.onPlane({ part_id, point: from }, sketch.normal, pixel);
    return point && withSketch({ place: { part_id, point } }, carried(sketch, from, point, sketch.normal));
  }
  const touch = form.kind === "measure" ? sight.surfaceNear(pixel) : sight.surface(pixel);
  if (!touch) return undefined;
  if (sketch) return withSketch(touch, carried(sketch, form.place.point, touch.place.point, touch.normal));
  if (arrow) return withArrow({ ...form, ...touch, figure: {} }, arrow);
  if (form.kind !== "measure" && !form.pointing.coverage) return { ...form, ...touch, figure: {} };
  return sight.inOneFile(form.place.part_id, touch.place.part_id) ? { ...form, ...touch } : undefined;
}

function repainted({ place, pointing }: Form, held: Form, { sight, pixel }: Aim): Form | undefined {
  const from = sight.pixelOf(place);
  if (!from) return undefined;
  const brush = sight.shifted(place.part_id, pointing.coverage ?? [], { x: pixel.x - from.x, y: pixel.y - from.y });
  const coverage = brush.coverage();
  if (!coverage.length) return undefined;
  return { ...held, place: brush.paintedSpot(held.place), pointing: { coverage }, figure: {} };
}

/** Puts the mark or the open note with this id down. False when it cannot go there. */
export function drop(id: string, form: Form, aim: Aim): boolean {
  const version = shownVersion.peek();
  const markNow = () => marks.peek().find((each) => each.id === id);
  const put = (moved: Form | undefined) => {
    const mark = markNow();
    if (!moved || version !== shownVersion.peek()) return false;
    if (id === openId.peek()) reshapeOpenNote(moved);
    else if (mark) moveMark(mark, moved);
    return true;
  };
  const held = heldAt(form, aim);
  if (!held || form.kind !== "measure") return put(held && form.pointing.coverage ? repainted(form, held, aim) : held);

  const remembered = id === openId.peek() ? undefined : originOf(markNow()?.key ?? "")?.pointing;
  pickAt(aim)
    .then((pick) => pick && remeasured({ ...form, pointing: remembered ?? form.pointing }, pick, version))
    .then(put, report);
  return true;
}

export function dragMark(id: string): Gesture | undefined {
  const form = drawnForms.peek().get(id);
  if (!form) return undefined;
  /** The last that was on the model. */
  let latest: Aim | undefined;
  const move = (aim: Aim) => {
    const held = heldAt(form, aim);
    if (!held) return;
    latest = aim;
    dragged.value = { id, form: held };
  };
  return {
    move,
    end(aim) {
      move(aim);
      if (latest) drop(id, form, latest);
    },
  };
}
