import { isOffered, type Command } from "./command";
import { COMMANDS } from "./table";

function answers(command: Command, event: KeyboardEvent): boolean {
  const target = event.target as Element;
  // Many keyboards type [ and ] with AltGr, which Windows reports as Ctrl and Alt together.
  const control = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (command.key.toLowerCase() !== event.key.toLowerCase() || control !== Boolean(command.control)) return false;
  if (/^[a-z]/i.test(event.key) && event.shiftKey !== Boolean(command.shift)) return false;
  if (event.altKey && /^\w/.test(event.key)) return false;
  if (target.closest("dialog")) return false;
  if (command.group === "model") return target instanceof HTMLCanvasElement;
  if (command.yieldsToText && target.matches("textarea, input[type=text]") && (target as HTMLInputElement).value)
    return false;
  return control || !target.closest("textarea, select, input:not([type=checkbox], [type=range], [type=radio])");
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    // Enter, held down, would place a pin and save it, over and over.
    if (event.defaultPrevented || event.isComposing || (event.repeat && event.key === "Enter")) return;
    const command = COMMANDS.filter(isOffered).find(
      (candidate) => answers(candidate, event) && candidate.enabled?.() !== false,
    );
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || !command.once) command.run();
  });
}
