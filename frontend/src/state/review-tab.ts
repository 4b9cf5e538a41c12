import { signal } from "@preact/signals";

export const REVIEW_TABS = ["marks", "changes", "checks"] as const;
export type ReviewTab = (typeof REVIEW_TABS)[number];

export const reviewTab = signal<ReviewTab>("marks");
