import { signal } from "@preact/signals";

export type DialogName = "export" | "share" | "phone" | "timeline" | "project" | "import" | "approve" | "request";

export const openDialog = signal<DialogName | undefined>(undefined);

export function closeDialog(): void {
  openDialog.value = undefined;
}
