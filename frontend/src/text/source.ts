// The words for a version's code, its parameters and their previews.

import { count } from "./index";
import { buildWords } from "./parameters";

const MOST_NAMED = 3;

export const sourceWords = {
  title: buildWords.source,
  loading: "Loading the source…",
  views: {
    code: "Code",
    parameters: "Parameters",
    output: (messages: number) => (messages ? `Output (${messages})` : "Output"),
  },
  file: "File",
  files: (amount: number) => count(amount, "file"),
  fileChanges: { added: "added", changed: "changed", removed: "removed" },
  changes: "Changes in the source",
  notText: "This file is not text, or is over 1 MiB, so it is not shown.",
  sameShape: (version: string) => `Same shape as ${version}`,
  edit: (number: number, total: number, version: string) => `Edit ${number} of ${total} since ${version}`,
  unedited: (version: string) => `Not edited since ${version}`,
  previousEdit: "Previous edit",
  nextEdit: "Next edit",

  builtWith: (program: string, saidAnything: boolean) =>
    `Built with ${program}${saidAnything ? "" : ", which gave no warnings or echo() output"}.`,
  messages: "Warnings and echo() output",
  severities: { error: "Error", warning: "Warning", echo: "Echo" },
  libraries: "Libraries, not stored",
  saveFailed: "The latest save did not compile. This is the last good model.",
  moreErrors: (amount: number) => `and ${amount} more`,

  value: "Value",
  was: (value: string) => `was ${value}`,
  earlier: (value: string, version: string) => `${value} in ${version}`,
  range: (min: number, max: number) => `${min} to ${max}`,
  step: (step: number) => `step ${step}`,
  maxLength: (length: number) => `up to ${count(length, "character")}`,
  notANumber: "Type a number without a unit, such as 2.5.",
  outOfRange: (min: number, max: number) => `Type a number from ${min} to ${max}.`,
  reset: "Reset this value",
  resetAll: "Reset all",
  outlook: {
    watched: "Change a value to preview it. Send proposes it.",
    unwatched: "Send proposes the values that you change. Previews need meshcue watch.",
    broken: "Send proposes the values that you change. Previews wait until the code compiles again.",
    movedOn: (version: string) => `Send proposes the values that you change. Only ${version} has previews.`,
    failed: "These values did not compile. You can still send them.",
  },

  preview: {
    name: "preview",
    yours: (version: string, values: string[]) =>
      `Preview of ${version} with ${values.length > MOST_NAMED ? `your ${values.length} values` : values.join(", ")}`,
    other: (version: string) => `Preview of ${version} with proposed values`,
    back: (version: string) => `Back to ${version}`,
    ready: "Your values have a preview.",
    building: "Compiling your values…",
    failed: "Your values did not compile.",
  },
} as const;
