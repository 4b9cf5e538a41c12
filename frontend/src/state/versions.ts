// Which version the page shows.

import { batch, effect, signal, untracked } from "@preact/signals";
import { openDialog } from "./dialogs";
import { leader, stopFollowing } from "./leading";
import { selectedMark } from "./marks";
import { refresh, shownVersion, status } from "./project";
import { inProgress } from "./sending";

const PARAMETER = "version";

export const askedVersion = (): string | undefined => new URLSearchParams(location.search).get(PARAMETER) ?? undefined;

/** The active version changed while the person was marking, so the page stayed where it was. */
export const heldBack = signal(false);

/** The person's own choice, which ends following. */
export function showVersion(version: string): void {
  if (version !== shownVersion.peek()) stopFollowing();
  loadVersion(version);
}

export function loadVersion(version: string): void {
  if (version === shownVersion.peek()) return;
  batch(() => {
    shownVersion.value = version;
    selectedMark.value = undefined;
    heldBack.value = false;
  });
  void refresh();
}

export function followActiveVersion(): void {
  let known: string | undefined;
  effect(() => {
    const { active, versions = [] } = status.value ?? {};
    if (!active || active === known) return;
    const first = known === undefined;
    known = active;
    untracked(() => {
      const asked = askedVersion();
      if (first) showVersion(versions.find(({ name }) => name === asked)?.name ?? active);
      else if (inProgress.value) heldBack.value = true;
      else if (!leader.value && !["approve", "request"].includes(openDialog.value ?? "")) showVersion(active);
    });
  });

  // The address names any version but the active one, so that a reload comes back to it.
  effect(() => {
    const version = shownVersion.value;
    if (version === undefined) return;
    const query = version === status.value?.active ? "" : `?${PARAMETER}=${encodeURIComponent(version)}`;
    if (query !== location.search) history.replaceState(null, "", location.pathname + query);
  });
}
