// Following `meshcue watch`: whether it runs, and the previews that it builds.

import { computed, effect, untracked } from "@preact/signals";
import { openNote } from "./drafts";
import { noteBase } from "./previews";
import { baseVersion, build, proposal, refresh } from "./project";
import { awaitingPreview, queuedValues } from "./proposing";
import { scene } from "./scene";
import { showVersion } from "./versions";

/** No event tells of a `watch` that was killed. */
const WATCHER_CHECK_MS = 30_000;

export const watcher = computed(() => build.value?.watcher);

export function followWatcher(): void {
  effect(() => {
    if (!watcher.value) return;
    const timer = setTimeout(() => void refresh("build"), WATCHER_CHECK_MS);
    return () => clearTimeout(timer);
  });

  scene.subscribe((loaded) => {
    const { name, preview, parent } = loaded?.version ?? {};
    if (name) untracked(() => noteBase(name, (preview && parent) || undefined));
  });

  effect(() => {
    const [version, own] = [awaitingPreview.value, proposal.value];
    // The model is not swapped under a note that is being written.
    if (version === undefined || queuedValues.value || openNote.value) return;
    if (version === baseVersion.value && own?.status === "building") return;
    untracked(() => {
      awaitingPreview.value = undefined;
      if (version === baseVersion.value) showVersion(own?.preview ?? version);
    });
  });
}
