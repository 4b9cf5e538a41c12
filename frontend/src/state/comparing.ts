// Which version the shown one is compared with, and how.

import { computed, signal } from "@preact/signals";
import { callLong } from "../api/client";
import type { Units } from "../api/messages";
import { project } from "../api/page";
import { versionWords } from "../text/versions";
import { following } from "./answers";
import { formatLength } from "./lengths";
import { deviationBands, downloadMap, type PaintedMap } from "./maps";
import { shownStatus, shownVersion, status } from "./project";
import { reviewTab } from "./review-tab";
import { markable, scene, sceneRevision } from "./scene";
import { sentMarks } from "./threads";

export type ComparisonView = keyof typeof versionWords.views;

export const chosenAgainst = signal<string | undefined>(undefined);
export const chosenView = signal<ComparisonView>("off");
export const bestFit = signal(false);
/** In the shown version's units. */
export const tolerance = signal<number | undefined>(undefined);

shownVersion.subscribe(() => (chosenAgainst.value = undefined));

export const parentVersion = computed(
  () => (shownStatus.value ?? (markable.value ? scene.value?.version : undefined))?.parent ?? undefined,
);

export const otherVersions = computed(() => {
  const listed = (status.value?.versions ?? []).map(({ name }) => name);
  // `retain` may have taken the parent off the list.
  return [...new Set([...(parentVersion.value ? [parentVersion.value] : []), ...listed])].filter(
    (name) => name !== shownVersion.value,
  );
});

export const against = computed(() => chosenAgainst.value ?? otherVersions.value[0]);

/** A change is tied to the marks that lie in it, so the answer depends on where they are. */
const markPlaces = computed(() =>
  [...sentMarks.value.values()].flatMap((mark) => (mark.carry ? [[mark.label, "point" in mark && mark.point]] : [])),
);

/** Of each list. The deepest changes come first. */
const MOST_LISTED = 200;

/** With the parent, as it is: what the shown version has done about the marks. */
export const sinceParent = following(
  () =>
    markable.value &&
    parentVersion.value !== undefined &&
    markPlaces.value.length > 0 && { version: shownVersion.value, marks: markPlaces.value, frame: sceneRevision.value },
  ({ version }) => callLong("compare", { project, version, limit: MOST_LISTED }),
);

/** What the Changes panel asks, while it is open. `frame` changes with the units and the up axis. */
export const question = computed(
  () =>
    markable.value &&
    reviewTab.value === "changes" &&
    against.value !== undefined && {
      input: {
        project,
        version: shownVersion.value,
        against: against.value,
        align: bestFit.value,
        tolerance: tolerance.value,
      },
      frame: sceneRevision.value,
    },
);

export const comparison = following(
  () => question.value && { ...question.value, marks: markPlaces.value },
  ({ input }) => callLong("compare", { ...input, limit: MOST_LISTED }),
);

export const deviationMap = following(
  () => chosenView.value === "deviation" && question.value,
  async ({ input }, signal): Promise<PaintedMap> => {
    const { download, units } = await callLong("compare", { ...input, limit: 1, map: true });
    return {
      title: versionWords.deviation(input.against),
      file: await downloadMap(download?.url ?? "", signal),
      bands: deviationBands,
      format: (value) => formatSigned(value, units as Units),
    };
  },
);

export const formatSigned = (length: number, units: Units): string =>
  formatLength(length, units).replace(/^(?=[\d.]*[1-9])/, "+");
