import type { Following } from "../state/answers";
import { text } from "../text";

/** Why an answer is not there. */
export function Progress({ of: { answer, failure, busy, renew }, doing }: { of: Following<unknown>; doing: string }) {
  if (busy.value && !answer.value) {
    return (
      <p class="pane-line muted" role="status">
        {doing}
      </p>
    );
  }
  if (!failure.value) return null;
  return (
    <div class="pane-line" role="alert">
      <p class="error">{failure.value}</p>
      <button type="button" class="button small" onClick={renew}>
        {text.retry}
      </button>
    </div>
  );
}
