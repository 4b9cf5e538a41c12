import { keyName, type Command } from "../../commands/command";

/** A button that shows its key. */
export function KeyButton({ command, label = command.label }: { command: Command; label?: string }) {
  const key = keyName(command);
  return (
    <button type="button" class="button" aria-keyshortcuts={key} onClick={() => command.run()}>
      {label}
      <kbd aria-hidden="true">{key}</kbd>
    </button>
  );
}
