import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import { project } from "../../api/page";
import type { Answer } from "../../api/routes";
import { caller } from "../../state/caller";
import { teamWords } from "../../text/team";
import { Copyable } from "../Copyable";
import { formatClock } from "../format";
import { useAttempt } from "./attempt";
import { FormDialog } from "./FormDialog";

const words = teamWords.phone;

export function Phone() {
  const [answer, setAnswer] = useState<Answer<"phone">>();
  const { attempt, failure } = useAttempt();
  const ask = (off: boolean) =>
    attempt(async () => setAnswer(await call("phone", { project: project || undefined, off })));
  useEffect(() => ask(false), []);
  const { url, qr, expires, listening } = answer ?? {};
  return (
    <FormDialog title={teamWords.menu.phone} kind="narrow">
      {url && qr && expires && (
        <section>
          <img class="qr-code" src={qr} alt={words.code} />
          <p>{words.scan(formatClock(expires))}</p>
          <Copyable words={url} />
          {listening && <p class="aside">{words.listening}</p>}
        </section>
      )}
      {answer && !url && <p role="status">{words.isOff}</p>}
      {failure}
      <div class="actions">
        {listening && caller.answer.value?.role === "admin" && (
          <button type="button" class="button" onClick={() => ask(true)}>
            {words.off}
          </button>
        )}
        <button type="button" class="button" onClick={() => ask(false)}>
          {words.renew}
        </button>
      </div>
    </FormDialog>
  );
}
