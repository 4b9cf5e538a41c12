import { Check, Copy } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SubmissionEntry } from "../api/messages";
import { project } from "../api/page";
import { wokeAgent } from "../state/outbox";
import { agentName, shownVersion, status, submissions } from "../state/project";
import { text } from "../text";
import { threadWords } from "../text/threads";
import { IconButton } from "./buttons";
import { Echo } from "./Echo";
import { formatClock, formatMoment } from "./format";

const words = text.exchange;

function SentenceToPaste({ id }: { id: number }) {
  const sentence = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = () => {
    if (sentence.current) getSelection()?.selectAllChildren(sentence.current);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- a page on plain HTTP has no navigator.clipboard
    setCopied(document.execCommand("copy"));
  };
  return (
    <>
      <p class="receipt">{words.nobody}</p>
      <div class="sentence">
        <code ref={sentence}>{words.sentence(project, id)}</code>
        <IconButton icon={copied ? Check : Copy} label={copied ? words.copied : words.copy} onClick={copy} />
      </div>
    </>
  );
}

function Receipt({ submission: { id, status: progress } }: { submission: SubmissionEntry }) {
  if (progress === "echoed") return null;
  const woke = wokeAgent.value === id || status.value?.notifier.listening;
  if (progress === "waiting" && !woke) return <SentenceToPaste id={id} />;
  return (
    <p class="receipt">
      <Check aria-hidden="true" />
      {words[progress === "read" ? "read" : "woke"](agentName.value)}
    </p>
  );
}

function Message({ submission, latest }: { submission: SubmissionEntry; latest: boolean }) {
  const { yours, author, labels, replied_to, version, note, sent, answers, go_ahead, unfinished, echo } = submission;
  const facts = [
    answers && (go_ahead ? words.confirmed : words.corrected),
    labels.length > 0 && words.sent(labels, version),
    replied_to.length > 0 && threadWords.repliedTo(replied_to),
    unfinished && words.unfinished,
  ];
  return (
    <li>
      <p class="message-head">
        <strong class="clipped">{yours ? words.you : author}</strong>
        <span class="clipped">{facts.filter(Boolean).join(" · ")}</span>
        <time dateTime={sent} title={formatMoment(sent)}>
          {formatClock(sent)}
        </time>
      </p>
      {note && (
        <p class="written" dir="auto">
          {note}
        </p>
      )}
      {latest && <Receipt submission={submission} />}
      {echo && <Echo submission={submission} />}
    </li>
  );
}

/** What was sent about the shown version, and whatever still waits to be read, with the newest last. */
export function Exchange() {
  const listed = submissions.value
    .filter(({ version, status: progress }) => version === shownVersion.value || progress === "waiting")
    .toReversed();
  const latest = listed.at(-1);
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [latest?.id, latest?.status, latest?.echo]);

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
