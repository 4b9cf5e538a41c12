// Hands the pointer to the active tool.

import { batch, effect, untracked } from "@preact/signals";
import { alert } from "../../state/alert";
import { openNote } from "../../state/drafts";
import { labelDragger } from "../../state/dragging";
import { relocating } from "../../state/editing";
import { cursor, showHighlight } from "../../state/hover";
import { dragged, openId } from "../../state/marks";
import { partMarker } from "../../state/parts";
import { markable } from "../../state/scene";
import { text } from "../../text";
import { dragMark, drop } from "../../tools/moving";
import { markPart } from "../../tools/part";
import { activeTool } from "../../tools/table";
import type { Aim, Gesture } from "../../tools/tool";
import { Sight } from "../../viewer/overlays/sight";
import type { Pixel } from "../../viewer/view";
import type { Viewer } from "../../viewer/viewer";

const REACH_PIXELS = { fine: 10, touch: 20 };
const STILL_PIXELS = 3;

function dropHover(): void {
  cursor.value = undefined;
  showHighlight(undefined);
}

function finish(last?: () => void): void {
  batch(() => {
    if (markable.peek()) last?.();
    dragged.value = undefined;
    dropHover();
  });
}

export function bindTools(viewer: Viewer): void {
  const sight = new Sight(viewer);
  const aimAt = (pixel: Pixel, event?: PointerEvent): Aim => ({
    pixel,
    sight,
    reach: REACH_PIXELS[event?.pointerType === "touch" ? "touch" : "fine"],
    free: event?.altKey ?? false,
  });
  const moveWith = (gesture: Gesture) => (pixel: Pixel, event?: PointerEvent) => {
    if (markable.peek()) batch(() => gesture.move(aimAt(pixel, event)));
  };

  /** What has just been clicked is not offered again until the pointer has moved on. */
  let clicked: Pixel | undefined;

  const relocate = (aim: Aim) => {
    const [id, open] = [openId.peek(), openNote.peek()];
    relocating.value = id !== undefined && open !== undefined && !drop(id, open, aim);
  };

  const click = (aim: Aim) => {
    const tool = activeTool.peek();
    const onCap = tool.needsSurface && viewer.pickSection(aim.pixel)?.part && !sight.surfaceNear(aim.pixel);
    if (onCap) alert.value = text.hints.onCap;
    else if (alert.peek() === text.hints.onCap) alert.value = undefined;
    tool.click(aim);
  };

  viewer.pointer = {
    click: (pixel, event) => finish(() => (relocating.peek() ? relocate : click)(aimAt(pixel, event))),
    press(pixel, event) {
      clicked = pixel;
      // Shift turns any drag into a pan.
      if (!markable.peek() || relocating.peek() || event.shiftKey) return undefined;
      const gesture = activeTool.peek().press?.(aimAt(pixel, event));
      return (
        gesture && {
          move: moveWith(gesture),
          end: (to, moved, lifted) => finish(() => gesture.end(aimAt(to, lifted), moved)),
          cancel: finish,
        }
      );
    },
    hover(pixel, event) {
      if (pixel && clicked && Math.hypot(pixel.x - clicked.x, pixel.y - clicked.y) > STILL_PIXELS) clicked = undefined;
      if (!pixel || clicked || !markable.peek() || relocating.peek()) {
        dropHover();
        return;
      }
      batch(() => {
        cursor.value = pixel;
        activeTool.peek().hover?.(aimAt(pixel, event));
      });
    },
  };

  labelDragger.value = (id) => {
    const gesture = dragMark(id);
    return (
      gesture && { move: moveWith(gesture), end: (pixel) => finish(pixel && (() => gesture.end(aimAt(pixel), true))) }
    );
  };
  partMarker.value = (partId) => finish(() => markPart(sight.topOf(partId)));

  effect(() => {
    const tool = markable.value ? activeTool.value : undefined;
    return () =>
      untracked(() => {
        tool?.reset?.();
        dropHover();
      });
  });
}
