import { X } from "lucide-preact";
import { formatNumber, unitName } from "../../state/lengths";
import { clearReading, isPoint, keepReading, picks, reading, readingFault } from "../../state/reading";
import { mayChange } from "../../state/rights";
import { unitsOfPart } from "../../state/scene";
import { featureTitle, sizesOf } from "../../state/wording";
import { words } from "../../text/pointing";
import { IconButton } from "../buttons";

/** The private measurement. */
export function Reading() {
  const [[first, second], measurement, fault] = [picks.value, reading.value, readingFault.value];
  if (!first && !fault) return null;
  const units = unitsOfPart(measurement?.file || !second ? (first?.partId ?? 0) : 0);
  const triple = (point: number[]) => `${point.map((step) => formatNumber(step, units)).join(", ")} ${unitName(units)}`;
  const lone = first && !second && isPoint(first) ? first.snap.point : undefined;
  const sizes = measurement ? sizesOf(measurement, units) : [];
  const offset = lone ?? (measurement?.center_distance ? measurement.center_delta : measurement?.delta)?.map(Math.abs);
  if (offset && offset.filter(Boolean).length > (lone ? -1 : 1)) sizes.push([words.measure.components, triple(offset)]);

  const names = picks.value.map((pick, index) => {
    const named = isPoint(pick) ? undefined : (index ? measurement?.b : measurement?.a)?.text;
    return featureTitle({ text: named ?? words.measure.sorts[pick.snap.sort] });
  });
  const remarks = [
    words.measure.contact[measurement?.contact ?? ""],
    measurement?.exact === false && words.measure.fitted,
  ];
  return (
    <section class="reading" aria-label={words.measure.title}>
      <header>
        <strong>{names.join(" ↔ ")}</strong>
        <IconButton icon={X} label={words.measure.clear} onClick={clearReading} />
      </header>
      <div aria-live="polite">
        <dl>
          {sizes.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {fault ? <p class="error">{fault}</p> : !measurement && !lone && <p>{words.measure.working}</p>}
      </div>
      {measurement && (
        <footer>
          <span>{[...remarks, words.measure.private].filter(Boolean).join(" · ")}</span>
          {mayChange.value && (
            <button type="button" class="button" onClick={keepReading}>
              {words.measure.keep}
            </button>
          )}
        </footer>
      )}
    </section>
  );
}
