import { formatLength } from "../state/lengths";
import { scene } from "../state/scene";
import { gauge } from "../state/view";
import { text } from "../text";

const ARM = 20;
const LETTER = 28;

/** The figures that go with the grid: the overall size, the file's axes and the width of a square. */
export function Gauge() {
  if (!gauge.value) return null;
  const { axes, step } = gauge.value;
  const units = scene.value?.stage_units ?? "unspecified";
  const names = text.model.axisNames;
  return (
    <div class="gauge">
      {axes.map(
        ({ at, size }, axis) =>
          at && (
            <span key={axis} class="span" style={{ left: `${at.x}px`, top: `${at.y}px` }}>
              <b data-axis={axis}>{names[axis]}</b> {formatLength(size, units)}
            </span>
          ),
      )}
      <div class="triad">
        <svg viewBox="-36 -36 72 72" aria-hidden="true">
          {axes.map(
            ({ x, y }, axis) =>
              Math.hypot(x, y) > 0.2 && (
                <g key={axis} data-axis={axis}>
                  <line x2={x * ARM} y2={y * ARM} />
                  <text x={x * LETTER} y={y * LETTER}>
                    {names[axis]}
                  </text>
                </g>
              ),
          )}
        </svg>
        {text.model.grid(formatLength(step, units))}
      </div>
    </div>
  );
}
