import { computed } from "@preact/signals";
import { call } from "../api/client";
import { project } from "../api/page";
import { following } from "./answers";
import { shownVersion, submissions } from "./project";

/** The places in an echo about the shown version, until somebody answers it or sends more. */
const echoedPlaces = computed(
  () => submissions.value.find(({ version }) => version === shownVersion.value)?.echo_regions,
);

/** The surface that they cover. */
export const echoedSurface = following(
  () => echoedPlaces.value != null && { version: shownVersion.value, places: echoedPlaces.value },
  async ({ version, places }) => {
    const previews = places.map(({ part_id, point, radius }) =>
      call("preview", { project, version, kind: "region", part_id, point, radius: radius ?? undefined }),
    );
    return (await Promise.all(previews)).flatMap(({ region }) => region?.coverage ?? []);
  },
);
