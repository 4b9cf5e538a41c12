import type { Comparison } from "../../api/findings";
import type { Units } from "../../api/messages";
import { formatSigned } from "../../state/comparing";
import { displayScale, formatLength, formatNumber, unitName } from "../../state/lengths";
import { versionWords } from "../../text/versions";

const words = versionWords.figures;
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1, roundingMode: "floor" });

const change = (before: string, after: string) => (before === after ? after : `${before} → ${after}`);

export function Figures({ answer }: { answer: Comparison }) {
  const { max_distance, size, volume, deviation } = answer;
  const units = answer.units as Units;
  const sides = (box: number[]) => box.map((side) => formatNumber(side, units)).join(" × ");
  const cubic = (amount: number) => rounded.format(amount * displayScale(units) ** 3);
  const rows = [
    [words.furthest, formatLength(max_distance, units)],
    [words.size, `${change(sides(size[0]), sides(size[1]))} ${unitName(units)}`],
  ];
  if (volume[0] != null && volume[1] != null) {
    rows.push([words.volume, `${change(cubic(volume[0]), cubic(volume[1]))} ${unitName(units)}³`]);
  }
  if (deviation) {
    rows.push(
      [words.within(formatLength(deviation.tolerance, units)), percent.format(deviation.within)],
      [words.range, `${formatSigned(deviation.min, units)} … ${formatSigned(deviation.max, units)}`],
      [words.mean, formatSigned(deviation.mean, units)],
      [words.rms, formatLength(deviation.rms, units)],
      [words.p95, formatLength(deviation.p95, units)],
    );
    if (deviation.coverage != null) rows.push([words.coverage, percent.format(deviation.coverage)]);
  }
  return (
    <dl class="figures">
      {rows.flatMap(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>])}
    </dl>
  );
}
