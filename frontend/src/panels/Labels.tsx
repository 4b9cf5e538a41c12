import { labels } from "../state/labels";
import { editMark, marks, selectedMark, type ShownMark } from "../state/marks";
import { showPanel } from "../state/preferences";
import { text } from "../text";

function choose(mark: ShownMark): void {
  selectedMark.value = mark.id;
  if (mark.state === "unsent") editMark(mark);
  else showPanel("review", true);
}

export function Labels() {
  const byId = new Map(marks.value.map((mark) => [mark.id, mark]));
  return (
    <div class="labels">
      {labels.value.map(({ id, x, y, offsetX, offsetY, covered }) => {
        const mark = byId.get(id);
        const leader = {
          width: `${Math.hypot(offsetX, offsetY)}px`,
          transform: `rotate(${Math.atan2(offsetY, offsetX)}rad)`,
        };
        const badge = {
          class: "badge",
          "data-state": mark?.state ?? "saving",
          style: { left: `${offsetX}px`, top: `${offsetY}px` },
        };
        return (
          <div key={id} class="label" data-covered={covered} style={{ transform: `translate(${x}px, ${y}px)` }}>
            <span class="leader" style={leader} />
            <span class="spot" />
            {mark?.label ? (
              <button
                {...badge}
                type="button"
                tabIndex={-1}
                aria-label={text.stage.label(mark.label)}
                aria-current={selectedMark.value === id}
                title={mark.note}
                onClick={() => choose(mark)}
              >
                {mark.label}
              </button>
            ) : (
              <span {...badge} />
            )}
          </div>
        );
      })}
    </div>
  );
}
