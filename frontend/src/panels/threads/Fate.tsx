// What has become of a mark on the shown version.

import type { Carry } from "../../api/findings";
import type { Requirement } from "../../api/pointing";
import { words as pointingWords } from "../../text/pointing";
import { threadWords as words } from "../../text/threads";
import { Result } from "../Result";

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 6, useGrouping: false });

const amountOf = (number: string, { unit }: Requirement) =>
  unit === "deg" ? `${number}°` : `${number} ${unit ?? ""}`.trim();

/** As it was typed: a requirement keeps its unit. */
function wanted(requirement: Requirement): string {
  const { quantity, target, min, max } = requirement;
  const [low, high] = [min, max].map((bound) => (bound == null ? undefined : figures.format(bound)));
  let range = low && high ? `${low}–${high}` : low ? `≥ ${low}` : high && `≤ ${high}`;
  if (target != null && max != null) range = `${figures.format(target)} ± ${figures.format(max - target)}`;
  const names = pointingWords.requirement;
  return quantity === "keep" ? names.keep : `${names.quantities[quantity]} ${amountOf(range ?? "", requirement)}`;
}

/** Without the noise of a mesh's 32-bit coordinates, unless that is what puts it on its side of a limit. */
function tidied(value: number, { min, max }: Requirement): number {
  const rounded = Math.abs(value) < 10 ? Number(value.toPrecision(5)) : value;
  const isWithin = (number: number) => number >= (min ?? -Infinity) && number <= (max ?? Infinity);
  return isWithin(rounded) === isWithin(value) ? rounded : value;
}

export function RequirementLine({ requirement }: { requirement: Requirement }) {
  const { verdict, value, why, proposed } = requirement;
  const measured = value == null ? "" : `: ${amountOf(figures.format(tidied(value, requirement)), requirement)}`;
  return (
    <>
      <p class="fact">
        <Result result={verdict}>{words.verdicts[verdict] + measured}</Result>
        <span class="muted">{wanted(requirement)}</span>
        {proposed && <span class="tag">{words.proposed}</span>}
      </p>
      {why && <p class="fact muted">{why}</p>}
    </>
  );
}

/** A spot that stayed has a text too if its wall changed, and "Unchanged" would deny that. */
export const changeOf = ({ status, text }: Carry) => (status === "changed" || status === "unchanged") && text;

export function CarryLine({ carry }: { carry: Carry }) {
  const { status, text, from, placed_by } = carry;
  const told = changeOf(carry);
  const detail = [!told && text, status !== "lost" && words.since(from), placed_by && words.placedBy(placed_by)];
  return (
    <p class="fact">
      <strong>{told || words.carries[status]}</strong> <span class="muted">{detail.filter(Boolean).join(" · ")}</span>
    </p>
  );
}
