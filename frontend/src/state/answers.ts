// An answer from the server that follows its question.

import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import { messageOf } from "../api/failure";
import { persistently } from "./connection";

export interface Following<Answer> {
  /** Never one to an earlier question. */
  answer: ReadonlySignal<Answer | undefined>;
  failure: ReadonlySignal<string | undefined>;
  busy: ReadonlySignal<boolean>;
  /** Asks the same question again, and keeps the answer meanwhile. */
  renew: () => void;
}

/** Asks whenever `question`, which is plain data, has changed. Without a question there is no answer. */
export function following<Question, Answer>(
  question: () => Question | undefined | false,
  ask: (question: Question, abort: AbortSignal) => Promise<Answer>,
): Following<Answer> {
  const key = computed(() => JSON.stringify(question() || null));
  const round = signal(0);
  const outcome = signal<{ key: string; round: number; answer?: Answer; failure?: string } | undefined>(undefined);

  effect(() => {
    const asking = { key: key.value, round: round.value };
    const asked = untracked(question);
    if (!asked) return;
    const stop = new AbortController();
    void untracked(() => persistently(() => ask(asked, stop.signal), stop.signal))
      .then(
        (answer) => ({ answer }),
        (error: unknown) => ({ failure: messageOf(error) }),
      )
      .then((result) => {
        if (!stop.signal.aborted) outcome.value = { ...asking, ...result };
      });
    return () => stop.abort();
  });

  const current = computed(() => (outcome.value?.key === key.value ? outcome.value : undefined));
  return {
    answer: computed(() => current.value?.answer),
    failure: computed(() => current.value?.failure),
    busy: computed(() => key.value !== "null" && current.value?.round !== round.value),
    renew: () => void (round.value = round.peek() + 1),
  };
}
