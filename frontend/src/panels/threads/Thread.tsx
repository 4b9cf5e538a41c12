import type { ListedMark } from "../../api/messages";
import { isClosed } from "../../state/layers";
import { selectedMark } from "../../state/marks";
import { status } from "../../state/project";
import { mayChange } from "../../state/rights";
import { isLost, reply, replyDrafts, sentMarks } from "../../state/threads";
import { threadWords as words } from "../../text/threads";
import { Actions } from "./Actions";
import { Candidates } from "./Candidates";
import { CarryLine, RequirementLine } from "./Fate";
import { ReplyEntry } from "./ReplyEntry";

export function StateTag({ label }: { label: string }) {
  const mark = sentMarks.value.get(label);
  if (!mark) return null;
  const { state, topic } = mark;
  return (
    <span class="tag state" data-state={state}>
      {topic && state === "open" ? words.topics[topic] : words.states[state]}
    </span>
  );
}

/** The row that holds this moves the camera on a click, which its own controls must not do. */
function keepClick(event: Event): void {
  if ((event.target as Element).closest("button, textarea, select, form")) event.stopPropagation();
}

/** It goes with the answer, so that Accept cannot take numbers that the agent has proposed since. */
const asShown = ({ quantity, min, max, unit }: NonNullable<ListedMark["requirement"]>) =>
  quantity === "keep"
    ? { quantity }
    : { quantity, min: min ?? undefined, max: max ?? undefined, unit: unit ?? undefined };

/** Of a sent mark. Until the mark is selected, it shows only the last reply and those that are not sent. */
export function Thread({ label }: { label: string }) {
  const mark = sentMarks.value.get(label);
  if (!mark) return null;
  const { carry, requirement, supersedes, topic } = mark;
  const selected = selectedMark.value === label;
  const replies = mark.thread ?? [];
  const shown = selected ? replies : replies.filter((entry) => entry.unsent || entry === replies.at(-1));
  const asks = topic === "question" && mark.state === "open" && !replies.length;
  return (
    <div class="thread" onClick={keepClick}>
      {supersedes && <p class="fact muted">{words.replaces(supersedes)}</p>}
      {carry && <CarryLine carry={carry} />}
      {requirement && <RequirementLine requirement={requirement} />}
      {requirement?.proposed && mayChange.value && (
        <div class="actions">
          {[true, false].map((accept) => (
            <button
              key={accept}
              type="button"
              class="button small"
              onClick={() => void reply(label, { accept, requirement: asShown(requirement) })}
            >
              {accept ? words.accept : words.reject}
            </button>
          ))}
        </div>
      )}
      {mayChange.value && isLost(mark) && !isClosed(mark) && (selected || mark.state !== "verified") && (
        <Candidates mark={mark} />
      )}
      {shown.length < replies.length && <p class="fact muted">{words.earlier(replies.length - shown.length)}</p>}
      {shown.map((entry) => (
        <ReplyEntry
          key={entry.id}
          label={label}
          reply={entry}
          yours={mayChange.value && entry.author === status.value?.you.name}
        />
      ))}
      {mayChange.value && (selected || asks || replyDrafts.get(label)) && <Actions mark={mark} />}
    </div>
  );
}
