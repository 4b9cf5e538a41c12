// What this person may do in the project. The server decides; the page only leaves out what it would refuse.

import { computed } from "@preact/signals";
import { status } from "./project";

export const whyReadOnly = computed(() => {
  if (status.value?.archived) return "archived";
  return status.value?.you.role === "viewer" ? "viewer" : undefined;
});

/** True until the status says otherwise, so that the tools do not appear late for everyone else. */
export const mayChange = computed(() => !whyReadOnly.value);
export const isAdmin = computed(() => status.value?.you.role === "admin");
export const isGuest = computed(() => Boolean(status.value?.you.guest));
/** The project's check profile and its parts' bed faces. */
export const maySetGate = computed(() => mayChange.value && !isGuest.value);
