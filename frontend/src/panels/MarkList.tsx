import { Pencil, Trash2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { camera } from "../state/camera";
import { deleteMark, editMark, marks, selectedMark, unsentMarks, type ShownMark } from "../state/marks";
import { submitting } from "../state/outbox";
import { partName } from "../state/parts";
import { unitsOfPart } from "../state/scene";
import { text } from "../text";
import { IconButton } from "./buttons";
import { Explanation } from "./Explanation";
import { formatPoint } from "./format";
import { StateTag, Thread } from "./threads/Thread";

function MarkRow({ mark }: { mark: ShownMark }) {
  const { id, label, place, note, state, author, refusal } = mark;
  const selected = selectedMark.value === id;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  const choose = () => {
    selectedMark.value = selected ? undefined : id;
    if (place) camera.value?.reveal(place);
  };
  const aside = { sent: author, unsent: "", saving: text.marks.saving, refused: text.marks.unsaved }[state];
  return (
    <li ref={row} class="mark-row" data-selected={selected} onClick={choose}>
      <button type="button" class="badge" data-state={state} aria-pressed={selected} aria-label={label ?? aside}>
        {label}
      </button>
      <div>
        <p class="mark-head">
          <strong class="clipped">{place ? (mark.part ?? partName(place.part_id)) : text.marks.lost}</strong>
          <span class="clipped">{aside}</span>
          {label && <StateTag label={label} />}
        </p>
        {note && (
          <p class="written" dir="auto">
            {note}
          </p>
        )}
        {place && <p class="coordinates">{formatPoint(place.point, unitsOfPart(place.part_id))}</p>}
        {label && <Thread label={label} />}
        {refusal && <p class="error">{refusal}</p>}
      </div>
      {(state === "unsent" || state === "refused") && !submitting.value && (
        <div class="mark-actions">
          <IconButton icon={Pencil} label={text.marks.edit(label ?? "").trim()} onClick={() => editMark(mark)} />
          <IconButton icon={Trash2} label={text.marks.delete(label ?? "").trim()} onClick={() => deleteMark(mark)} />
        </div>
      )}
    </li>
  );
}

function Section({ title, listed }: { title: string; listed: ShownMark[] }) {
  if (!listed.length) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {listed.map((mark) => (
          <MarkRow key={mark.id} mark={mark} />
        ))}
      </ul>
    </section>
  );
}

export function MarkList() {
  if (!marks.value.length) return <Explanation title={text.marks.empty} detail={text.marks.emptyDetail} />;
  return (
    <>
      <Section title={text.marks.unsent} listed={unsentMarks.value} />
      <Section title={text.marks.sent} listed={marks.value.filter((mark) => mark.state === "sent")} />
    </>
  );
}
