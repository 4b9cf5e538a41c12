import type { Units } from "../api/messages";
import { displayScale, unitName } from "../state/lengths";
import { text } from "../text";

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, useGrouping: false });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** A number whose units nobody has declared is in "units", never in mm. */
const unitOf = (units: Units) => (units === "unspecified" ? text.model.noUnit : units);

export const formatSize = ([low, high]: [number[], number[]], units: Units): string =>
  `${high.map((end, axis) => figures.format((end - (low[axis] ?? 0)) * displayScale(units))).join(" × ")} ${unitName(units)}`;

export function formatPoint(point: number[], units: Units): string {
  const decimals = { unspecified: 3, mm: 2, cm: 3, m: 4, in: 3, ft: 4 }[units];
  return `${point.map((value) => String(Number(value.toFixed(decimals))).replace("-", "−")).join(", ")} ${unitOf(units)}`;
}

const SECONDS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

export function formatAge(time: string): string {
  const age = (Date.now() - Date.parse(time)) / 1000;
  const step = SECONDS.find(([, seconds]) => age >= seconds);
  return step ? relative.format(-Math.floor(age / step[1]), step[0]) : text.projects.justNow;
}

export const formatClock = (time: string): string => new Date(time).toLocaleTimeString([], { timeStyle: "short" });
export const formatMoment = (time: string): string =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const initialsOf = (name: string): string =>
  name
    .split(/\s+/, 2)
    .map((word) => Array.from(word)[0])
    .join("")
    .toUpperCase();
