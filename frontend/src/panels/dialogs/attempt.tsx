import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../api/failure";

/** Runs a dialog's calls one at a time, so that a double click is one, and shows why the last one failed. */
export function useAttempt() {
  const running = useRef(false);
  const [{ busy, message }, setOutcome] = useState<{ busy: boolean; message?: string }>({ busy: false });
  const attempt = (act: () => Promise<unknown>): void => {
    if (running.current) return;
    running.current = true;
    setOutcome({ busy: true });
    void act()
      .then(() => undefined, messageOf)
      .then((why) => {
        running.current = false;
        setOutcome({ busy: false, message: why });
      });
  };
  const onSubmit = (act: () => Promise<unknown>) => (event: Event) => {
    event.preventDefault();
    attempt(act);
  };
  const failure = message && (
    <p class="error" role="alert">
      {message}
    </p>
  );
  return { attempt, onSubmit, busy, failure };
}
