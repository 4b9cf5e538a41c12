import { computed, signal } from "@preact/signals";
import { refusedWith, Unreachable } from "../api/failure";
import { pauseBeforeRetry } from "../api/retry";

export const access = signal<"granted" | "signed-out" | "gone">("granted");
export const socketDown = signal(false);
const retrying = signal(0);

export const offline = computed(() => access.value === "granted" && (socketDown.value || retrying.value > 0));

/** Tries again for as long as the server cannot be reached, and shows the page as offline meanwhile. */
export async function persistently<Answer>(attempt: () => Promise<Answer>, abort?: AbortSignal): Promise<Answer> {
  let failures = 0;
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        abort?.throwIfAborted();
        if (refusedWith(error, "UNAUTHENTICATED")) access.value = "signed-out";
        if (!(error instanceof Unreachable)) throw error;
        if (!failures) retrying.value++;
        await pauseBeforeRetry(failures++);
      }
    }
  } finally {
    if (failures) retrying.value--;
  }
}
