import type { Ref } from "preact";
import { useId } from "preact/hooks";
import { fits, NOTE_LIMIT, noteLength } from "../state/drafts";
import { text } from "../text";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onInput: (value: string) => void;
  onEnter?: () => void;
  onEscape?: () => void;
  readOnly?: boolean;
  boxRef?: Ref<HTMLTextAreaElement>;
}

/** It has no `maxlength`, which would cut a pasted text short without a word. */
export function NoteBox({ label, placeholder, value, onInput, onEnter, onEscape, readOnly, boxRef }: Props) {
  const errorId = useId();
  const tooLong = !fits(value);

  const onKeyDown = (event: KeyboardEvent) => {
    // An input method uses these keys too. Safari ends the composition first, and tells only by the key code.
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    if (event.isComposing || event.keyCode === 229 || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const action = event.key === "Enter" ? onEnter : event.key === "Escape" ? onEscape : undefined;
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  };

  return (
    <>
      <textarea
        ref={boxRef}
        rows={2}
        dir="auto"
        aria-label={label}
        aria-invalid={tooLong}
        aria-describedby={tooLong ? errorId : undefined}
        placeholder={placeholder}
        value={value}
        readOnly={readOnly}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {tooLong && (
        <p id={errorId} class="error" role="alert">
          {text.note.tooLong(noteLength(value), NOTE_LIMIT)}
        </p>
      )}
    </>
  );
}
