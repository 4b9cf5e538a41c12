import { useLayoutEffect, useRef } from "preact/hooks";
import type { ListedMark } from "../../api/messages";
import { WALK_COMMANDS } from "../../commands/versions";
import type { Entry } from "../../state/changes";
import { askWhereItBelongs, isLost, replyDrafts } from "../../state/threads";
import { step, stepIndex, steps } from "../../state/walk";
import { threadWords } from "../../text/threads";
import { versionWords } from "../../text/versions";
import { CommandButton } from "../buttons";
import { NoteBox } from "../NoteBox";
import { Result } from "../Result";
import { CarryLine, RequirementLine } from "../threads/Fate";
import { ReplyEntry } from "../threads/ReplyEntry";
import { StateTag } from "../threads/Thread";
import { KeyButton } from "./KeyButton";

const words = versionWords.walk;

function MarkStep({ mark }: { mark: ListedMark }) {
  const { label, note, carry, requirement, thread } = mark;
  const said = thread?.findLast((reply) => reply.by_agent);
  return (
    <>
      <span class="badge" data-state="sent">
        {label}
      </span>
      <div>
        <p class="written" dir="auto">
          {note} <StateTag label={label} />
        </p>
        {carry && <CarryLine carry={carry} />}
        {requirement && <RequirementLine requirement={requirement} />}
        {isLost(mark) && (
          <button type="button" class="button small" onClick={() => askWhereItBelongs(label)}>
            {threadWords.putItBack}
          </button>
        )}
        {said && <ReplyEntry label={label} reply={said} yours={false} />}
      </div>
    </>
  );
}

function ChangeStep({ change }: { change: Entry }) {
  return (
    <>
      <Result result="warn" />
      <div>
        <strong>{words.unrequested}</strong>
        <p class="written">{change.title}</p>
        <p class="fact muted">{change.detail}</p>
      </div>
    </>
  );
}

export function WalkBar() {
  const bar = useRef<HTMLElement>(null);
  const takeFocus = () => bar.current?.focus({ preventScroll: true });
  useLayoutEffect(takeFocus, [stepIndex.value]);
  if (!step.value) return null;
  const { mark, change } = step.value;
  return (
    <section ref={bar} class="walk" aria-label={words.region} tabIndex={-1}>
      <div class="walk-step" aria-live="polite" tabIndex={0}>
        {mark ? <MarkStep mark={mark} /> : <ChangeStep change={change} />}
      </div>
      <div class="walk-controls">
        <div class="walk-position">
          <CommandButton command={WALK_COMMANDS.previous} />
          <span>{words.position((stepIndex.value ?? 0) + 1, steps.value.length)}</span>
          <CommandButton command={WALK_COMMANDS.next} />
          <CommandButton command={WALK_COMMANDS.end} />
        </div>
        {mark && (
          <NoteBox
            label={words.reason}
            placeholder={words.reason}
            value={replyDrafts.get(mark.label) ?? ""}
            onInput={(reason) => replyDrafts.set(mark.label, reason)}
            onEnter={takeFocus}
            onEscape={takeFocus}
          />
        )}
        <div class="actions">
          <KeyButton command={WALK_COMMANDS.verify} label={mark ? words.verify : words.accept} />
          <KeyButton command={WALK_COMMANDS.reopen} label={mark ? words.reopen : words.object} />
        </div>
      </div>
    </section>
  );
}
