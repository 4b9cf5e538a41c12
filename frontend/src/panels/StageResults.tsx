// What threads, comparisons, checks and builds put on the stage.

import { signal } from "@preact/signals";
import { comparisonView } from "../state/beside";
import { legend } from "../state/maps";
import { placeWanted } from "../state/places";
import { baseVersion, proposal, shownVersion } from "../state/project";
import { walkOffered } from "../state/walk";
import { watcher } from "../state/watching";
import { text } from "../text";
import { Beacons } from "./Beacons";
import { onDemand } from "./onDemand";

const Arrival = onDemand(async () => (await import("./changes/Arrival")).Arrival);
const Legend = onDemand(async () => (await import("./Legend")).Legend);
const Comparing = onDemand(async () => (await import("./changes/Comparing")).Comparing);

const LoadedBuildBanners = onDemand(async () => (await import("./source/BuildBanners")).BuildBanners);

const hasCompared = signal(false);
comparisonView.subscribe((view) => (hasCompared.value = hasCompared.peek() || view !== "off"));

export function StageResults() {
  return (
    <>
      <Beacons />
      {legend.value && <Legend />}
      {hasCompared.value && <Comparing />}
    </>
  );
}

export function BuildBanners() {
  const hasNews = watcher.value?.error ?? proposal.value ?? baseVersion.value !== shownVersion.value;
  return hasNews ? <LoadedBuildBanners /> : null;
}

export function ResultBanners() {
  if (!placeWanted.value) return walkOffered.value && comparisonView.value === "off" ? <Arrival /> : null;
  return (
    <div class="banner asking" role="status">
      <p>{placeWanted.value.prompt}</p>
      <button type="button" class="button" onClick={() => (placeWanted.value = undefined)}>
        {text.cancel}
      </button>
    </div>
  );
}
