import type { LucideIcon } from "lucide-preact";
import { keyName, type Command } from "../commands/command";
import { text } from "../text";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  tabIndex?: number;
}

export function IconButton({ icon: Icon, label, onClick, tabIndex }: IconButtonProps) {
  const click = (event: Event) => {
    // It often sits in a row that has a click of its own.
    event.stopPropagation();
    onClick();
  };
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} tabIndex={tabIndex} onClick={click}>
      <Icon aria-hidden="true" />
    </button>
  );
}

export function CommandButton({ command, labelled }: { command: Command; labelled?: boolean }) {
  const { icon: Icon, label } = command;
  return (
    <button
      type="button"
      class={labelled ? "quiet-button" : "icon-button"}
      data-command={command.id}
      aria-label={labelled ? undefined : label}
      aria-pressed={command.pressed?.()}
      title={text.commands.withKey(label, keyName(command))}
      disabled={command.enabled?.() === false}
      onClick={() => command.run()}
    >
      {Icon && <Icon aria-hidden="true" />}
      {labelled && label}
    </button>
  );
}
