import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SubmissionEntry } from "../api/messages";
import { corrections } from "../state/drafts";
import { submitting } from "../state/outbox";
import { flyTo } from "../state/places";
import { agentName, shownVersion } from "../state/project";
import { mayChange } from "../state/rights";
import { confirmEcho, correctEcho } from "../state/sending";
import { text } from "../text";
import { threadWords } from "../text/threads";
import { NoteBox } from "./NoteBox";

const words = text.exchange;

function Answers({ submission }: { submission: SubmissionEntry }) {
  const key = String(submission.id);
  const correction = corrections.get(key) ?? "";
  const [opened, setOpened] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!opened) return;
    box.current?.focus();
    box.current?.parentElement?.scrollIntoView({ block: "end" });
  }, [opened]);

  const cancel = () => {
    corrections.set(key, undefined);
    setOpened(false);
  };
  const button = (label: string, onClick: () => void, ready = true) => (
    <button key={label} type="button" class="button" disabled={submitting.value || !ready} onClick={onClick}>
      {label}
    </button>
  );

  if (!opened && !correction) {
    if (submission.echo_answered) return null;
    return (
      <div class="actions">
        {!submission.go_ahead && button(words.goAhead, () => confirmEcho(submission))}
        {button(words.correct, () => setOpened(true))}
      </div>
    );
  }
  // An answer from someone else does not take away a correction that is half written.
  if (submission.echo_answered && !correction) return null;
  return (
    <>
      <NoteBox
        boxRef={box}
        label={words.correction}
        placeholder={words.correctionPlaceholder}
        value={correction}
        readOnly={submitting.value}
        onInput={(note) => {
          setOpened(true);
          corrections.set(key, note);
        }}
        onEnter={() => correctEcho(submission)}
        onEscape={cancel}
      />
      <div class="actions">
        {button(words.sendCorrection, () => correctEcho(submission), correction.trim() !== "")}
        {button(text.cancel, cancel)}
      </div>
    </>
  );
}

/** They are highlighted on the model, and each button flies to one. */
function Places({ submission: { echo_regions: regions, version } }: { submission: SubmissionEntry }) {
  if (!regions || version !== shownVersion.value) return null;
  return (
    <div class="echo-places">
      {regions.map(({ part_id, point, radius }, index) => (
        <button
          key={index}
          type="button"
          class="quiet-button"
          onClick={() => flyTo({ part_id, point, size: radius && 2 * radius })}
        >
          <span class="dot" />
          {threadWords.echoPlace(index + 1)}
        </button>
      ))}
    </div>
  );
}

export function Echo({ submission }: { submission: SubmissionEntry }) {
  return (
    <div class="echo">
      <strong>{words.understood(agentName.value)}</strong>
      <p class="written" dir="auto">
        {submission.echo}
      </p>
      <Places submission={submission} />
      {mayChange.value && <Answers key={submission.echo} submission={submission} />}
    </div>
  );
}
