import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { text } from "../text";
import { IconButton } from "./buttons";

interface Props {
  title: string;
  kind: string;
  closed: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, kind, closed, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class={`dialog ${kind}`}
      aria-label={title}
      onClose={closed}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="panel-head">
        <h2>{title}</h2>
        <IconButton icon={X} label={text.close} onClick={close} />
      </div>
      {children}
    </dialog>
  );
}
