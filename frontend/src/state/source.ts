// The code behind the shown version.

import { computed, signal } from "@preact/signals";
import { call } from "../api/client";
import type { Source } from "../api/messages";
import { project } from "../api/page";
import { following } from "./answers";
import { chosenAgainst } from "./comparing";
import { panels } from "./preferences";
import { baseVersion, shownVersion } from "./project";
import { reviewTab } from "./review-tab";
import { markable } from "./scene";
import { hasSource, showSource, sourceOpen } from "./side-tab";

const chosenPath = signal<string | undefined>(undefined);
/** The line to scroll to. A new object each time, so that asking again scrolls again. */
export const wantedLine = signal<{ path: string; line: number } | undefined>(undefined);

const against = computed(() => (chosenAgainst.value === baseVersion.value ? undefined : chosenAgainst.value));

/** A preview has its version's code and parameters. It waits for the model, which matters more. */
export const source = following(
  () =>
    sourceOpen.value &&
    panels.value.parts &&
    (markable.value || baseVersion.value !== shownVersion.value) && {
      project,
      version: baseVersion.value,
      against: against.value,
      path: chosenPath.value,
    },
  async (input) => {
    const main = await call("source", { ...input, path: undefined });
    // The chosen file may not be in this version.
    const isOther = main.files.slice(1).some(({ path }) => path === input.path);
    return isOther ? call("source", input) : main;
  },
);

/** The last answer stays while the next is on its way, so that a save does not lose the reader's place. */
export const shownSource = signal<Source | undefined>(undefined);
source.answer.subscribe((answer) => (shownSource.value = answer ?? shownSource.peek()));

/** For the Changes tab. */
export const sourceChanges = following(
  () =>
    hasSource.value &&
    markable.value &&
    reviewTab.value === "changes" && { project, version: shownVersion.value, against: chosenAgainst.value },
  (input) => call("source", input),
);

export function showCode(path: string, line?: number | null): void {
  chosenPath.value = path;
  wantedLine.value = line ? { path, line } : undefined;
  showSource("code");
}
