// What threads, comparisons and checks put on the stage.

import { signal } from "@preact/signals";
import { comparisonView } from "../state/beside";
import { placeWanted } from "../state/places";
import { walkOffered } from "../state/walk";
import { text } from "../text";
import { Beacons } from "./Beacons";
import { Arrival } from "./changes/Arrival";
import { Legend } from "./Legend";
import { onDemand } from "./onDemand";

const Comparing = onDemand(async () => (await import("./changes/Comparing")).Comparing);

const hasCompared = signal(false);
comparisonView.subscribe((view) => (hasCompared.value = hasCompared.peek() || view !== "off"));

export function StageResults() {
  return (
    <>
      <Beacons />
      <Legend />
      {hasCompared.value && <Comparing />}
    </>
  );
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
