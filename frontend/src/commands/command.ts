import type { LucideIcon } from "lucide-preact";
import { text } from "../text";

export interface Command {
  id: string;
  label: string;
  /** Its heading in the help. The keys of `model` commands work only while the model has the focus. */
  group: keyof typeof text.help.groups;
  /** As in `KeyboardEvent.key`, in lower case for a letter. */
  key: string;
  /** With Ctrl or ⌘, which also lets it work while typing. */
  control?: boolean;
  icon?: LucideIcon;
  /** Where it has a button. */
  bar?: "strip" | "top";
  run(): void;
  enabled?(): boolean;
  pressed?(): boolean;
}

export function keyName({ key, control }: Command): string {
  const name = text.help.keys[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return control ? `${text.help.control} ${name}` : name;
}
