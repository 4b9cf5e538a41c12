import { cursor, hover } from "../../state/hover";
import { annotations, figureOf, type Annotation } from "../../state/labels";
import { ghostedIds } from "../../state/marks";

const HEADS = { arrow: [14, 6], dimension: [9, 3.5], snap: [0, 0] } as const;

/** Along the x axis from 0, with a head at the far end or at both. */
function outline(type: Annotation["type"], length: number): string {
  if (type === "snap") return "M-3.5,-3.5h7v7h-7z";
  const [long, wide] = HEADS[type];
  const head = (tip: number, way: number) => `M${tip},0l${-way * long},${wide}v${-2 * wide}z`;
  // Heads that do not fit between the ends stand outside them.
  const way = length > 2.5 * long ? 1 : -1;
  return `M0,0H${length}${type === "arrow" ? head(length, 1) : head(length, way) + head(0, -way)}`;
}

function Line(line: Annotation) {
  const { id, type, from, to, words, passing } = line;
  const [across, down] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(across, down);
  const d = outline(type, length);
  const figure = figureOf(line);
  return (
    <g data-type={type} data-passing={passing} data-ghosted={ghostedIds.value.has(id)}>
      <g transform={`translate(${from.x} ${from.y}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`}>
        <path class="halo" d={d} />
        <path d={d} />
      </g>
      {figure && (
        <text x={(figure.left + figure.right) / 2} y={figure.y}>
          {words}
        </text>
      )}
    </g>
  );
}

export function Annotations() {
  if (!annotations.value.length) return null;
  return (
    <svg class="annotations" aria-hidden="true">
      {annotations.value.map((annotation) => (
        <Line key={annotation.id} {...annotation} />
      ))}
    </svg>
  );
}

/** Names what is under the cursor, or shows the brush. */
export function CursorTip() {
  if (!cursor.value) return null;
  const { x, y, ring, words = hover.value?.title?.() } = cursor.value;
  return (
    <div class="cursor" aria-hidden="true" style={{ transform: `translate(${x}px, ${y}px)` }}>
      {ring && <span class="brush-ring" style={{ width: `${2 * ring}px` }} />}
      {words && <span class="cursor-tip">{words}</span>}
    </div>
  );
}
