import { ImagePlus, Move, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { report } from "../state/alert";
import { isDrawn, openNote } from "../state/drafts";
import { cancelOpenNote, changeOpenNote, relocating, saveOpenNote } from "../state/editing";
import { annotations, figureOf, labels } from "../state/labels";
import { openId } from "../state/marks";
import { partName } from "../state/parts";
import { keepPicture, PICTURE_TYPES } from "../state/pictures";
import { unitsOfPart } from "../state/scene";
import { titleOf } from "../state/wording";
import { text } from "../text";
import { onTouchScreen } from "../text/pointer";
import { words } from "../text/pointing";
import { IconButton } from "./buttons";
import { formatPoint } from "./format";
import { ArrowFields } from "./marks/ArrowFields";
import { placeCard } from "./marks/placing";
import { RequirementFields } from "./marks/RequirementFields";
import { Thumbnail } from "./marks/Thumbnail";
import { NoteBox } from "./NoteBox";

function attach(file: File | undefined): void {
  try {
    if (file) changeOpenNote({ picture: keepPicture(file) });
  } catch (error) {
    report(error);
  }
}

function choosePicture(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: PICTURE_TYPES.join() });
  input.onchange = () => attach(input.files?.[0]);
  input.click();
}

/** Office programs copy a picture of their text along with it, and then the text is what is meant. */
function paste(event: ClipboardEvent): void {
  const data = event.clipboardData;
  const file = data?.files[0];
  if (!file || (data.types.includes("text/html") && data.getData("text/plain"))) return;
  event.preventDefault();
  attach(file);
}

export function NoteEditor() {
  const open = openNote.value;
  const card = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  const pin = open && labels.value.find(({ id }) => id === openId.value);
  const line = open && annotations.value.find(({ id }) => id === openId.value);
  // It keeps out of the way of further strokes, and so does a phone's keyboard.
  const drawing = open !== undefined && isDrawn(open);

  useLayoutEffect(() => {
    const figure = line && figureOf(line);
    const corners = figure
      ? [
          { x: figure.left, y: figure.y },
          { x: figure.right, y: figure.y },
        ]
      : [];
    const around = [pin, line?.from, line?.to, ...corners].filter((each) => each !== undefined);
    if (card.current) placeCard(card.current, around, drawing);
  });
  useLayoutEffect(() => {
    if (!box.current || box.current === document.activeElement) return;
    if (drawing && onTouchScreen) return;
    opener.current = document.activeElement as HTMLElement | null;
    box.current.focus({ preventScroll: true });
  }, [open?.key, open?.place]);
  if (!open) return null;

  const returnFocus = () => opener.current?.focus();
  const save = () => {
    if (saveOpenNote()) returnFocus();
    else if (!(document.activeElement instanceof HTMLInputElement)) box.current?.focus();
  };
  const cancel = () => {
    cancelOpenNote();
    returnFocus();
  };
  const keyInField = (event: KeyboardEvent) => {
    if (!(event.target instanceof HTMLInputElement) || event.isComposing || event.ctrlKey || event.metaKey) return;
    const action = { Enter: save, Escape: cancel }[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  const { part_id: partId, point } = open.place;
  const title = titleOf(open);
  return (
    <div ref={card} class="note-editor" onPaste={paste} onKeyDown={keyInField}>
      <p class="note-place">
        <strong class="clipped" title={title}>
          {title ?? partName(partId)}
        </strong>
        <span class="clipped">{title ? partName(partId) : formatPoint(point, unitsOfPart(partId))}</span>
      </p>
      <NoteBox
        boxRef={box}
        label={text.note.label}
        placeholder={text.note.placeholder}
        value={open.note}
        onInput={(note) => changeOpenNote({ note })}
        onEnter={save}
        onEscape={cancel}
      />
      {open.figure.arrow && <ArrowFields open={open} arrow={open.figure.arrow} />}
      {!open.figure.arrow && !open.figure.sketch && <RequirementFields key={open.key} open={open} />}
      {open.picture && (
        <div class="attached">
          <Thumbnail picture={open.picture} />
          <IconButton icon={X} label={words.picture.remove} onClick={() => changeOpenNote({ picture: undefined })} />
        </div>
      )}
      <div class="actions">
        <IconButton icon={ImagePlus} label={words.picture.attach} onClick={choosePicture} />
        <IconButton icon={Move} label={words.move} onClick={() => (relocating.value = !relocating.value)} />
        <button type="button" class="quiet-button" title={text.note.keys} onClick={cancel}>
          {text.cancel}
        </button>
        <button type="button" class="button" title={text.note.keys} onClick={save}>
          {text.note.save}
        </button>
      </div>
    </div>
  );
}
