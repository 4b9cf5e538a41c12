// The shown version's report from the quality gate.

import { computed, signal } from "@preact/signals";
import { call, callLong } from "../api/client";
import type { Point } from "../api/messages";
import { project } from "../api/page";
import { checkWords } from "../text/checks";
import { following } from "./answers";
import { formatLength } from "./lengths";
import { downloadMap, overhangBands, thicknessBands, type PaintedMap } from "./maps";
import { placeWanted } from "./places";
import { shownVersion } from "./project";
import { reviewTab } from "./review-tab";
import { markable, sceneRevision } from "./scene";
import { write } from "./writing";

export type MapKind = keyof typeof checkWords.maps;

/** Without one, the server takes the project's, or one that suits the format. */
export const chosenProfile = signal<string | undefined>(undefined);
export const fullMode = signal(false);
export const chosenMap = signal<MapKind>("none");

const isOpen = computed(() => reviewTab.value === "checks");

export const gate = following(
  () => markable.value && { project, version: shownVersion.value },
  (input) => call("gate_status", input),
);

export const profiles = following(
  () => isOpen.value,
  async () => (await call("profiles", {})).profiles,
);

/** Besides the model, what a report and a map depend on. */
const conditions = computed(() => gate.answer.value && [gate.answer.value, sceneRevision.value]);

export const report = following(
  () =>
    conditions.value &&
    (isOpen.value || Boolean(gate.answer.value?.profile)) && {
      conditions: conditions.value,
      input: {
        project,
        version: shownVersion.value,
        profile: chosenProfile.value,
        mode: fullMode.value ? ("full" as const) : ("quick" as const),
      },
    },
  ({ input }) => callLong("validate", input),
);

const LOOKS = {
  thickness: { bands: thicknessBands, format: (value: number) => formatLength(value, "mm") },
  overhang: { bands: overhangBands, format: (value: number) => `${Math.round(value)}°` },
};

export const checkMap = following(
  () =>
    conditions.value &&
    isOpen.value &&
    chosenMap.value !== "none" && { conditions: conditions.value, version: shownVersion.value, kind: chosenMap.value },
  async ({ version, kind }, signal): Promise<PaintedMap> => {
    const { download } = await callLong("check_map", { project, version, kind });
    return { title: checkWords.maps[kind], file: await downloadMap(download.url, signal), ...LOOKS[kind] };
  },
);

/** Without a profile, nothing runs on a publish. */
export function runOnEveryPublish(profile: string | undefined): void {
  void write("gate", { project, profile: profile ?? "none" }).then(gate.renew);
}

/** Without a normal, the part lies on its lowest side again. */
export function setBedFace(part_id: number, normal?: Point | null): void {
  void write("gate", { project, version: shownVersion.peek(), part_id, bed_face: normal ?? undefined }).then(
    gate.renew,
  );
}

export function askForBedFace(): void {
  placeWanted.value = { prompt: checkWords.askBed, take: ({ anchor, normal }) => setBedFace(anchor.part_id, normal) };
}
