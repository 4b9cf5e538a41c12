import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../api/failure";

/**
 * Runs a dialog's calls one at a time, and shows why the last one failed. One that is asked for meanwhile is a double
 * click and is dropped, unless the dialog has several controls, whose calls are `queued`.
 */
export function useAttempt(meanwhile: "dropped" | "queued" = "dropped") {
  const running = useRef<Promise<void> | undefined>(undefined);
  const [{ busy, message }, setOutcome] = useState<{ busy: boolean; message?: string }>({ busy: false });
  const attempt = (act: () => Promise<unknown>): void => {
    if (running.current && meanwhile === "dropped") return;
    setOutcome({ busy: true });
    const run: Promise<void> = (running.current?.then(act) ?? act())
      .then(() => undefined, messageOf)
      .then((why) => {
        if (running.current === run) running.current = undefined;
        setOutcome((last) => ({ busy: running.current !== undefined, message: why ?? last.message }));
      });
    running.current = run;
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
