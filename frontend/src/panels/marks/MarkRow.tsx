import { Pencil, Trash2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { deleteMark, editMark, isEditable } from "../../state/editing";
import { standingOf } from "../../state/layers";
import { selectedMark, showMark, type ShownMark } from "../../state/marks";
import { titleOf } from "../../state/wording";
import { text } from "../../text";
import { words } from "../../text/pointing";
import { IconButton } from "../buttons";
import { StateTag, Thread } from "../threads/Thread";
import { MarkDetail } from "./MarkDetail";

function MarkActions({ mark }: { mark: ShownMark }) {
  const label = mark.label ?? "";
  return (
    <div class="mark-actions">
      <IconButton icon={Pencil} label={text.marks.edit(label).trim()} onClick={() => editMark(mark)} />
      <IconButton icon={Trash2} label={text.marks.delete(label).trim()} onClick={() => deleteMark(mark)} />
    </div>
  );
}

export function MarkRow({ mark }: { mark: ShownMark }) {
  const { id, label, form, state, saved } = mark;
  const selected = selectedMark.value === id;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  const aside = {
    sent: saved?.author,
    theirs: saved?.author,
    unsent: "",
    saving: text.marks.saving,
    refused: text.marks.unsaved,
  }[state];
  const title = form ? (titleOf(form) ?? words.place) : text.marks.lost;
  return (
    <li
      ref={row}
      class="mark-row"
      data-standing={state === "theirs" ? state : standingOf(saved)}
      data-selected={selected}
      onClick={() => showMark(mark)}
    >
      <button type="button" class="badge" data-state={state} aria-pressed={selected} aria-label={label ?? aside}>
        {label}
      </button>
      <div>
        <p class="mark-head">
          <strong class="clipped" title={title}>
            {title}
          </strong>
          <span class="clipped">{aside}</span>
          {label && <StateTag label={label} />}
        </p>
        <MarkDetail mark={mark} />
        {label && <Thread label={label} />}
      </div>
      {isEditable(mark) && state !== "saving" && <MarkActions mark={mark} />}
    </li>
  );
}
