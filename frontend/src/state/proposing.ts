// The parameter values that this person proposes for the shown version.

import { computed, signal } from "@preact/signals";
import type { Values } from "../api/messages";
import { enqueue, outbox } from "./outbox";
import { baseVersion, proposal } from "./project";

/** Values that the server has not answered yet. */
export const queuedValues = computed(() => {
  const entry = outbox.value.findLast((each) => each.operation === "propose" && each.version === baseVersion.value);
  return entry?.operation === "propose" ? entry.values : undefined;
});

export const proposedValues = computed((): Values => queuedValues.value ?? proposal.value?.values ?? {});
export const proposedCount = computed(() => Object.keys(proposedValues.value).length);

/** The version whose values were changed in this tab, until the page shows the outcome. */
export const awaitingPreview = signal<string | undefined>(undefined);

/** They replace the earlier ones, and none at all withdraws those. */
export function propose(values: Values): void {
  const version = baseVersion.peek();
  if (version === undefined || JSON.stringify(values) === JSON.stringify(proposedValues.peek())) return;
  enqueue({ operation: "propose", version, values });
  awaitingPreview.value = version;
}
