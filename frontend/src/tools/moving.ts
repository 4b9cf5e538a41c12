// Moving a mark that has not been sent, by dragging its label or with a click.

import { withArrow } from "../state/arrows";
import type { Form } from "../state/drafts";
import { moveMark, reshapeOpenNote } from "../state/editing";
import { dragged, drawnForms, marks, openId } from "../state/marks";
import { carried, withSketch } from "../state/sketches";
import type { Aim, Gesture } from "./tool";

/** A painted region and a measurement stay where they are, and only their label moves. */
export function movedTo(form: Form, { sight, pixel }: Aim): Form | undefined {
  const { arrow, sketch } = form.figure;
  if (sketch?.section) {
    const { part_id } = form.place;
    const from = sketch.shapes[0]?.points[0] ?? form.place.point;
    const point = sight.onPlane({ part_id, point: from }, sketch.normal, pixel);
    return point && withSketch({ place: { part_id, point } }, carried(sketch, from, point, sketch.normal));
  }
  const touch = sight.surface(pixel);
  if (!touch) return undefined;
  if (sketch) return withSketch(touch, carried(sketch, form.place.point, touch.place.point, touch.normal));
  if (arrow) return withArrow({ ...form, ...touch, figure: {} }, arrow);
  if (form.kind !== "measure" && !form.pointing.coverage) return { ...form, ...touch, figure: {} };
  return sight.inOneFile(form.place.part_id, touch.place.part_id) ? { ...form, ...touch } : undefined;
}

export function dragMark(id: string): Gesture | undefined {
  const form = drawnForms.peek().get(id);
  if (!form) return undefined;
  let latest: Form | undefined;
  const move = (aim: Aim) => {
    latest = movedTo(form, aim) ?? latest;
    dragged.value = latest && { id, form: latest };
  };
  return {
    move,
    end(aim) {
      move(aim);
      const mark = marks.peek().find((each) => each.id === id);
      if (latest && id === openId.peek()) reshapeOpenNote(latest);
      else if (latest && mark) moveMark(mark, latest);
    },
  };
}
