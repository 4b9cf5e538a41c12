import { useLayoutEffect, useRef } from "preact/hooks";
import type { SubmissionEntry, Value } from "../api/messages";
import { shownSubmission } from "../state/jumping";
import { baseOf } from "../state/previews";
import { baseVersion, submissions } from "../state/project";
import { text } from "../text";
import { buildWords, valueChange } from "../text/parameters";
import { threadWords } from "../text/threads";
import { Echo } from "./Echo";
import { formatClock, formatMoment } from "./format";
import { Receipt } from "./Receipt";

const words = text.exchange;

function Message({ submission, latest }: { submission: SubmissionEntry; latest: boolean }) {
  const { yours, author, labels, replied_to, version, note, sent, answers, go_ahead, unfinished, echo } = submission;
  const { id, decision, counts, parameters } = submission;
  const facts = [
    decision && text.approval.states[decision],
    counts === false && text.approval.doesNotCount,
    answers && (go_ahead ? words.confirmed : words.corrected),
    labels.length > 0 && words.sent(labels, version),
    parameters && !labels.length && buildWords.proposedOn(version),
    replied_to.length > 0 && threadWords.repliedTo(replied_to),
    unfinished && words.unfinished,
  ];
  return (
    <li aria-current={shownSubmission.value?.id === id}>
      <p class="message-head">
        <strong class="clipped">{yours ? words.you : author}</strong>
        <span>{facts.filter(Boolean).join(" · ")}</span>
        <time dateTime={sent} title={formatMoment(sent)}>
          {formatClock(sent)}
        </time>
      </p>
      {note && (
        <p class="written" dir="auto">
          {note}
        </p>
      )}
      {parameters?.map(({ name, was, value }) => (
        <p key={name} class="written">
          {valueChange(name, was as Value, value as Value)}
        </p>
      ))}
      {latest && <Receipt submission={submission} />}
      {echo && <Echo submission={submission} />}
    </li>
  );
}

/** What was sent about the shown version and its previews, and whatever still waits to be read, with the newest last. */
export function Exchange() {
  const listed = submissions.value
    .filter(({ version, status: progress }) => baseOf(version) === baseVersion.value || progress === "waiting")
    .toReversed();
  const latest = listed.at(-1);
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (latest) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [latest?.id, latest?.status, latest?.echo]);
  useLayoutEffect(() => {
    log.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [shownSubmission.value]);

  return (
    <div ref={log} class="exchange" role="log" aria-label={words.title} tabIndex={latest ? 0 : undefined}>
      {latest && (
        <ol>
          {listed.map((submission) => (
            <Message key={submission.id} submission={submission} latest={submission === latest} />
          ))}
        </ol>
      )}
    </div>
  );
}
