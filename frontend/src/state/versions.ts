// Which version the page shows.

import { batch, effect, signal, untracked } from "@preact/signals";
import { openDialog } from "./dialogs";
import { openNotes, overallNotes } from "./drafts";
import { leader, stopFollowing } from "./leading";
import { selectedMark } from "./marks";
import { baseOf } from "./previews";
import { refresh, shownVersion, status } from "./project";
import { inProgress } from "./sending";

const PARAMETER = "version";

const askedVersion = (): string | undefined => new URLSearchParams(location.search).get(PARAMETER) ?? undefined;

/** A preview or a replaced save is not in the strip, but the person may have begun to write on it. */
export const isOnOffer = (version: string | undefined): boolean =>
  Boolean(
    status.value?.versions.some(({ name }) => name === version) || openNotes.get(version) || overallNotes.get(version),
  );

/** The active version changed while the person was marking, so the page stayed where it was. */
export const heldBack = signal(false);

/** The person's own choice, which ends following. */
export function showVersion(version: string): void {
  if (version !== shownVersion.peek()) stopFollowing();
  loadVersion(version);
}

export function loadVersion(version: string): void {
  const left = shownVersion.peek();
  if (version === left) return;
  batch(() => {
    shownVersion.value = version;
    selectedMark.value = undefined;
    if (baseOf(version) !== baseOf(left)) heldBack.value = false;
  });
  void refresh("unsent", "sent", "build");
}

export function followActiveVersion(): void {
  let known: string | undefined;
  effect(() => {
    const active = status.value?.active;
    if (!active || active === known) return;
    const first = known === undefined;
    known = active;
    untracked(() => {
      const asked = askedVersion();
      if (first) showVersion(asked && isOnOffer(asked) ? asked : active);
      else if (inProgress.value) heldBack.value = true;
      else if (!leader.value && !["approve", "request"].includes(openDialog.value ?? "")) showVersion(active);
    });
  });

  // The address names any version but the active one, so that a reload comes back to it.
  effect(() => {
    if (shownVersion.value === undefined) return;
    const version = [shownVersion.value, baseOf(shownVersion.value)].find(isOnOffer);
    const query = !version || version === status.value?.active ? "" : `?${PARAMETER}=${encodeURIComponent(version)}`;
    if (query !== location.search) history.replaceState(null, "", location.pathname + query);
  });
}
