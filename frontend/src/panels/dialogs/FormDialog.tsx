import type { ComponentChildren } from "preact";
import { closeDialog } from "../../state/dialogs";
import { Dialog } from "../Dialog";
import "../../styles/team.css";

interface Props {
  title: string;
  kind?: string;
  children: ComponentChildren;
}

/** The narrow dialog that `openDialog` names. */
export function FormDialog({ title, kind = "", children }: Props) {
  return (
    <Dialog title={title} kind={`form-dialog ${kind}`} closed={closeDialog}>
      <div class="dialog-body">{children}</div>
    </Dialog>
  );
}

interface FieldProps {
  label: string;
  placeholder?: string;
  value: string;
  onInput: (value: string) => void;
}

export function TextField({ label, placeholder = label, value, onInput }: FieldProps) {
  return (
    <input
      type="text"
      dir="auto"
      autocomplete="off"
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}
