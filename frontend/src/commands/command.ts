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
  /** For a letter or a named key. A sign such as ? is the same however it is typed. */
  shift?: boolean;
  /** In a field that has text, the key is the field's own. */
  yieldsToText?: boolean;
  /** A key that is held down does not run it again. */
  once?: boolean;
  icon?: LucideIcon;
  /** Where it has a button. */
  bar?: "strip" | "top" | "rail" | "shading" | "display";
  run(): void;
  /** False leaves it out altogether, for someone who may not use it. */
  offered?(): boolean;
  enabled?(): boolean;
  pressed?(): boolean;
}

export const isOffered = (command: Command): boolean => command.offered?.() !== false;

export function keyName({ key, control, shift }: Command): string {
  const name = text.help.keys[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return [control && text.help.control, shift && text.help.shift, name].filter(Boolean).join(" ");
}
