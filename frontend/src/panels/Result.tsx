import { CircleCheck, CircleHelp, CircleMinus, CircleX, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";

const ICONS = {
  pass: CircleCheck,
  fail: CircleX,
  warn: TriangleAlert,
  unknown: CircleHelp,
  info: Info,
  skip: CircleMinus,
};

export const APPROVAL_RESULTS = {
  pending: "info",
  approved: "pass",
  changes_requested: "fail",
  stale: "warn",
} as const;

interface Props {
  result: keyof typeof ICONS;
  /** Says in words what the icon means, where the children do not. */
  name?: string;
  children?: ComponentChildren;
}

/** A result is told by shape and word as well as by colour. */
export function Result({ result, name, children }: Props) {
  const Icon = ICONS[result];
  return (
    <span class="result" data-result={result} title={name}>
      {name ? <Icon role="img" aria-label={name} /> : <Icon aria-hidden="true" />}
      {children}
    </span>
  );
}
