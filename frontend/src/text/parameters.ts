// The words about source that the page needs before its Source panel is opened.

import type { Value } from "../api/messages";

/** As OpenSCAD writes it. */
export const writeValue = (value: Value): string =>
  Array.isArray(value) ? `[${(value as Value[]).map(writeValue).join(", ")}]` : JSON.stringify(value);

const orUnset = (value?: Value | null) => (value == null ? "unset" : writeValue(value));

export const valueChange = (name: string, before?: Value | null, after?: Value | null): string =>
  `${name} ${orUnset(before)} → ${orUnset(after)}`;

export const placeInCode = (file: string, line?: number | null): string => (line ? `${file}:${line}` : file);

export const buildWords = {
  source: "Source",
  sideTabs: "Model",
  watching: { idle: "Watching", building: "Compiling…", failed: "Watching" },
  watchingDetail: "meshcue watch is running, so each save appears here.",
  proposedOn: (version: string) => `Values for ${version}`,
  alsoSent: (things: string[]) => `With ${things.join(" and ")}.`,
  stayed: (versions: string[]) => `Your unsent marks are on ${versions.join(", ")}. Send takes them along.`,
  marksOn: (versions: string[]) => `your marks on ${versions.join(", ")}`,
  values: (names: string[]) =>
    names.length > 3
      ? `${names.length} proposed values`
      : `your ${names.length > 1 ? "values" : "value"} for ${names.join(", ")}`,
} as const;
