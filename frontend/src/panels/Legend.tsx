import { legend, probe } from "../state/maps";
import { checkWords as words } from "../text/checks";

function Probe({ format }: { format: (value: number) => string }) {
  if (!probe.value) return null;
  const { x, y, value } = probe.value;
  return (
    <output class="probe" aria-label={words.underCursor} style={{ left: `${x}px`, top: `${y}px` }}>
      {Number.isNaN(value) ? words.noValue : format(value)}
    </output>
  );
}

/** The highest band is on top, and each number stands at the border of two. */
export function Legend() {
  if (!legend.value) return null;
  const { title, edges, colors, format } = legend.value;
  const bands = colors.map((color, index) => ({ color, below: edges[index - 1] })).toReversed();
  return (
    <>
      <figure class="legend" aria-label={words.legend}>
        <figcaption>{title}</figcaption>
        {bands.map(({ color, below }) => (
          <div key={color}>
            <i style={{ background: color }} />
            <span>{below === undefined ? "" : format(below)}</span>
          </div>
        ))}
      </figure>
      <Probe format={format} />
    </>
  );
}
