// What the tools ask the server about the place under the cursor.

import { call } from "../api/client";
import type { Place } from "../api/messages";
import { project } from "../api/page";
import { placeInput } from "../api/pointing";
import { covers, lookAt, showHighlight } from "../state/hover";
import { shownVersion } from "../state/project";
import { featureTitle } from "../state/wording";
import type { Aim } from "./tool";

export const askingAt = (place: Place) => ({ project, version: shownVersion.peek(), ...placeInput(place) });

/** Lights up and names the feature under the cursor. */
export function hoverFeature({ sight, pixel }: Aim): void {
  const place = sight.surface(pixel)?.place;
  if (!place) {
    showHighlight(undefined);
    return;
  }
  lookAt(place, {
    scope: "feature",
    holds: (finding) => covers(finding, place),
    async ask() {
      const { feature, triangles } = await call("feature", { ...askingAt(place), triangles: true });
      return {
        title: feature ? () => featureTitle(feature) : undefined,
        coverage: triangles && [{ part_id: place.part_id, runs: triangles }],
      };
    },
  });
}
