import { Ellipsis } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ListedMark } from "../../api/messages";
import { isClosed } from "../../state/layers";
import { savedMarks } from "../../state/project";
import { askWhereItBelongs, awaitsVerdict, isChanging, reply, replyDrafts, supersede } from "../../state/threads";
import { threadWords as words } from "../../text/threads";
import { NoteBox } from "../NoteBox";
import { RequirementForm } from "./RequirementForm";

function ReplyBox({ mark: { label, topic } }: { mark: ListedMark }) {
  return (
    <NoteBox
      label={words.replyTo(label)}
      placeholder={topic === "question" ? words.answerPlaceholder : words.replyPlaceholder}
      value={replyDrafts.get(label) ?? ""}
      onInput={(text) => replyDrafts.set(label, text)}
      onEnter={() => void reply(label)}
      onEscape={() => (document.activeElement as HTMLElement).blur()}
    />
  );
}

/** Labels run A to Z, then AA. */
const isNewer = (label: string, than: string) =>
  label.length === than.length ? label > than : label.length > than.length;

function More({ mark, close }: { mark: ListedMark; close: () => void }) {
  const { label, requirement, carry } = mark;
  const [requiring, setRequiring] = useState(false);
  if (requiring && "point" in mark) return <RequirementForm mark={mark} close={close} />;

  const newer = savedMarks.value.filter((other) => isNewer(other.label, label) && !other.by_agent && !isClosed(other));
  const item = (title: string, act: () => unknown) => (
    <button
      type="button"
      class="quiet-button"
      onClick={() => {
        act();
        close();
      }}
    >
      {title}
    </button>
  );
  const replaceWith = (chosen: string) => {
    const other = newer.find((candidate) => candidate.label === chosen);
    if (other) supersede(label, other);
    close();
  };
  return (
    <div class="more">
      <button type="button" class="quiet-button" disabled={!("point" in mark)} onClick={() => setRequiring(true)}>
        {requirement ? words.changeRequirement : words.setRequirement}
      </button>
      {carry && item(words.move, () => askWhereItBelongs(label))}
      {item(words.withdraw, () => reply(label, { state: "withdrawn" }))}
      {newer.length > 0 && (
        <select aria-label={words.supersede} onChange={(event) => replaceWith(event.currentTarget.value)}>
          <option value="">{words.supersede}…</option>
          {newer.map((other) => (
            <option key={other.label} value={other.label}>
              {[other.label, other.note?.slice(0, 40)].filter(Boolean).join(": ")}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

export function Actions({ mark }: { mark: ListedMark }) {
  const { label, state, by_agent } = mark;
  const [more, setMore] = useState(false);
  const busy = isChanging(label);
  const button = (title: string, deed?: Parameters<typeof reply>[1]) => (
    <button type="button" class="button small" aria-busy={busy} onClick={() => void reply(label, deed)}>
      {title}
    </button>
  );
  return (
    <>
      <ReplyBox mark={mark} />
      <div class="actions">
        {replyDrafts.get(label)?.trim() && button(words.reply)}
        {(awaitsVerdict(mark) || state === "declined") &&
          button(by_agent ? words.resolve : words.verify, { state: "verified" })}
        {state !== "open" && button(words.reopen, { state: "open" })}
        {!isClosed(mark) && (
          <button
            type="button"
            class="icon-button"
            aria-label={words.more(label)}
            title={words.more(label)}
            aria-expanded={more}
            onClick={() => setMore(!more)}
          >
            <Ellipsis aria-hidden="true" />
          </button>
        )}
      </div>
      {more && <More mark={mark} close={() => setMore(false)} />}
    </>
  );
}
