import { labelDragger, type LabelDrag } from "../state/dragging";
import { editMark, isEditable } from "../state/editing";
import { labels, type Label } from "../state/labels";
import { standingOf } from "../state/layers";
import { allMarks, openId, selectedMark, showMark, type ShownMark } from "../state/marks";
import { showPanel } from "../state/preferences";
import { text } from "../text";
import { Annotations, CursorTip } from "./marks/Annotations";

const CLICK_PIXELS = 5;

function choose(mark: ShownMark): void {
  showMark(mark);
  if (isEditable(mark)) editMark(mark);
  else showPanel("review", true);
}

/** The click that ends a drag is no click. */
let wasDragged = false;

/** The spot follows the pointer as far as the badge has been pulled. */
function pull(press: PointerEvent, { id, x, y }: Label): void {
  const stop = new AbortController();
  let drag: LabelDrag | undefined;
  const spotAt = (event: PointerEvent) => ({
    x: x + event.clientX - press.clientX,
    y: y + event.clientY - press.clientY,
  });
  const on = (type: "pointermove" | "pointerup" | "pointercancel", handle: (event: PointerEvent) => void) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), { signal: stop.signal });
  on("pointermove", (event) => {
    const to = spotAt(event);
    if (Math.hypot(to.x - x, to.y - y) > CLICK_PIXELS) drag ??= labelDragger.peek()?.(id);
    wasDragged = drag !== undefined;
    drag?.move(to);
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    on(type, (event) => {
      stop.abort();
      drag?.end(type === "pointerup" ? spotAt(event) : undefined);
    });
  }
  (press.currentTarget as Element).setPointerCapture(press.pointerId);
}

function MarkLabel({ label, mark }: { label: Label; mark: ShownMark | undefined }) {
  const { id, x, y, offsetX, offsetY, covered, captionSide } = label;
  const movable = id === openId.value || (mark !== undefined && isEditable(mark));
  const leader = {
    width: `${Math.hypot(offsetX, offsetY)}px`,
    transform: `rotate(${Math.atan2(offsetY, offsetX)}rad)`,
  };
  const at = { left: `${offsetX}px`, top: `${offsetY}px` };
  const badge = {
    class: "badge",
    "data-state": mark?.state ?? "saving",
    style: at,
    onPointerDown(event: PointerEvent) {
      wasDragged = false;
      if (movable && event.button === 0) pull(event, label);
    },
  };
  return (
    <div
      class="label"
      data-standing={mark?.state === "theirs" ? mark.state : standingOf(mark?.saved)}
      data-covered={covered}
      data-movable={movable}
      style={{ transform: `translate(${x}px, ${y}px)` }}
    >
      <span class="leader" style={leader} />
      <span class="spot" />
      {captionSide && (
        <span class="caption" dir="auto" aria-hidden="true" data-side={captionSide} style={at}>
          {mark?.note}
        </span>
      )}
      {mark?.label ? (
        <button
          {...badge}
          type="button"
          tabIndex={-1}
          aria-label={text.stage.label(mark.label)}
          aria-current={selectedMark.value === id}
          title={mark.note}
          onClick={() => wasDragged || choose(mark)}
        >
          {mark.label}
        </button>
      ) : (
        <span {...badge} />
      )}
    </div>
  );
}

function MarkLabels() {
  const byId = new Map(allMarks.value.map((mark) => [mark.id, mark]));
  return (
    <>
      {labels.value.map((label) => (
        <MarkLabel key={label.id} label={label} mark={byId.get(label.id)} />
      ))}
    </>
  );
}

export function Labels() {
  return (
    <div class="labels">
      <Annotations />
      <MarkLabels />
      <CursorTip />
    </div>
  );
}
