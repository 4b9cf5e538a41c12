import { signal } from "@preact/signals";
import { messageOf } from "../api/failure";

/** The latest failure that has no place of its own on the page. */
export const alert = signal<string | undefined>(undefined);

export function report(error: unknown): void {
  alert.value = messageOf(error);
}
