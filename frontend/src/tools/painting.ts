// A stroke of the brush or the eraser. It adds to the open region, however that was chosen, or starts one.

import { openNote, type Form } from "../state/drafts";
import { beginNote, reshapeOpenNote } from "../state/editing";
import { cursor } from "../state/hover";
import { NEW_MARK } from "../state/labels";
import { dragged, openId } from "../state/marks";
import type { Aim, Gesture } from "./tool";

/** Between dabs, in radii. */
const SPACING = 0.3;

export function paint({ sight, pixel }: Aim, radius: number, erase: boolean): Gesture | undefined {
  const touch = sight.surfaceNear(pixel);
  if (!touch) return undefined;
  const open = openNote.peek();
  const earlier =
    open?.kind === "region" && sight.inOneFile(open.place.part_id, touch.place.part_id) ? open : undefined;
  if (erase && !earlier) return undefined;

  const start = earlier ?? touch;
  const brush = sight.brush(start.place.part_id, earlier?.pointing.coverage ?? earlier?.figure.region?.coverage ?? []);
  const form = (place = start.place): Form => ({
    kind: "region",
    place,
    normal: start.normal,
    pointing: { coverage: brush.coverage() },
    figure: { ...earlier?.figure, region: undefined },
  });

  let last = pixel;
  const dabTo = (to: Aim["pixel"], least: number) => {
    const steps = Math.max(Math.floor(Math.hypot(to.x - last.x, to.y - last.y) / (SPACING * radius)), least);
    cursor.value = { ...to, ring: radius };
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      brush.dab({ x: last.x + (to.x - last.x) * share, y: last.y + (to.y - last.y) * share }, radius, erase);
    }
    if (!steps) return;
    last = to;
    dragged.value = { id: (earlier && openId.peek()) ?? NEW_MARK, form: form() };
  };
  dabTo(pixel, 1);

  return {
    move: (aim) => dabTo(aim.pixel, 0),
    end(aim) {
      dabTo(aim.pixel, 1);
      const done = form(brush.paintedSpot(start.place));
      if (earlier) reshapeOpenNote(done);
      else if (done.pointing.coverage?.length) beginNote(done);
    },
  };
}
