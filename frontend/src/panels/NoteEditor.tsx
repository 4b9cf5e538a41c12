import { useLayoutEffect, useRef } from "preact/hooks";
import { openNote } from "../state/drafts";
import { labels, NEW_PIN } from "../state/labels";
import { saveOpenNote, setOpenNote } from "../state/marks";
import { partName } from "../state/parts";
import { unitsOfPart } from "../state/scene";
import { text } from "../text";
import { formatPoint } from "./format";
import { NoteBox } from "./NoteBox";

const GAP = 20;
const MARGIN = 8;
/** Room kept below for the tool strip. */
const FOOT = 64;

/** Beside its pin where there is room, else below or above it. Its pin may be out of view. */
function position(card: HTMLElement, pin: { x: number; y: number } | undefined): void {
  const { clientWidth: stageWidth, clientHeight: stageHeight } = card.parentElement ?? card;
  const { offsetWidth: width, offsetHeight: height } = card;
  const { x, y } = pin ?? { x: stageWidth / 2, y: stageHeight };
  const [mostLeft, mostTop] = [stageWidth - width - MARGIN, stageHeight - height - FOOT];
  const beside = pin && [x + GAP, x - GAP - width].find((left) => left >= MARGIN && left <= mostLeft);
  const top = beside ? y - 2 * GAP : y + GAP <= mostTop ? y + GAP : y - 2 * GAP - height;
  card.style.left = `${Math.max(MARGIN, Math.min(beside ?? x - width / 2, mostLeft))}px`;
  card.style.top = `${Math.max(MARGIN, Math.min(top, mostTop))}px`;
}

export function NoteEditor() {
  const open = openNote.value;
  const card = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  const pin = open && labels.value.find(({ id }) => id === (open.label ?? NEW_PIN));

  useLayoutEffect(() => {
    if (card.current) position(card.current, pin);
  });
  useLayoutEffect(() => {
    if (!box.current || box.current === document.activeElement) return;
    opener.current = document.activeElement as HTMLElement | null;
    box.current.focus({ preventScroll: true });
  }, [open?.place]);
  if (!open) return null;

  const returnFocus = () => opener.current?.focus();
  const save = () => {
    if (saveOpenNote()) returnFocus();
    else box.current?.focus();
  };
  const cancel = () => {
    setOpenNote(undefined);
    returnFocus();
  };
  const { part_id: partId, point } = open.place;
  return (
    <div ref={card} class="note-editor">
      <p class="note-place">
        <strong class="clipped">{partName(partId)}</strong>
        <span class="clipped">{formatPoint(point, unitsOfPart(partId))}</span>
      </p>
      <NoteBox
        boxRef={box}
        label={text.note.label}
        placeholder={text.note.placeholder}
        value={open.note}
        onInput={(note) => setOpenNote({ ...open, note })}
        onEnter={save}
        onEscape={cancel}
      />
      <div class="actions">
        <span class="keys">{text.note.keys}</span>
        <button type="button" class="quiet-button" onClick={cancel}>
          {text.cancel}
        </button>
        <button type="button" class="button" onClick={save}>
          {text.note.save}
        </button>
      </div>
    </div>
  );
}
