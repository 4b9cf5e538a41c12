// Following another person's camera, and being followed. bindings/leading.ts moves and reports the camera.

import { signal } from "@preact/signals";
import type { SocketView, View } from "../api/messages";

export const leader = signal<{ id: number; name: string } | undefined>(undefined);
export const leadersView = signal<SocketView | undefined>(undefined);
leader.subscribe(() => (leadersView.value = undefined));

/** A new value for each message, because each newcomer needs the view even if the count is the same. */
export const audience = signal({ followers: 0 });
/** What the followers are to see. */
export const ownView = signal<View | undefined>(undefined);

export function stopFollowing(): void {
  leader.value = undefined;
}
