// Puts what threads, comparisons and checks have found on the model. The larger part is fetched when it is first needed.

import { computed, effect } from "@preact/signals";
import { report } from "../../state/alert";
import { otherVersion } from "../../state/beside";
import { checkMap } from "../../state/checks";
import { deviationMap } from "../../state/comparing";
import type { Viewer } from "../../viewer/viewer";
import { bindEchoes } from "./echoes";
import { bindPlaces } from "./places";

const paintedMap = computed(() => deviationMap.answer.value ?? checkMap.answer.value);

function once(wanted: () => unknown, bind: () => Promise<void>): void {
  let bound = false;
  effect(() => {
    if (bound || !wanted()) return;
    bound = true;
    bind().catch(report);
  });
}

export function bindResults(viewer: Viewer): void {
  bindPlaces(viewer);
  bindEchoes(viewer);
  once(
    () => paintedMap.value,
    async () => (await import("./maps")).bindMaps(viewer, paintedMap),
  );
  once(
    () => otherVersion.value,
    async () => (await import("./other")).bindOtherVersion(viewer),
  );
}
