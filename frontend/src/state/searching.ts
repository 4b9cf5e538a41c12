import { effect, signal } from "@preact/signals";

const PAUSE_MS = 200;

export const typedSearch = signal("");
/** What is searched for, once the typing has paused. */
export const searchWords = signal("");

effect(() => {
  const words = typedSearch.value.trim();
  const timer = setTimeout(() => (searchWords.value = words), words ? PAUSE_MS : 0);
  return () => clearTimeout(timer);
});
