import { Redo2, Undo2 } from "lucide-preact";
import { openNote } from "../state/drafts";
import { cancelOpenNote, deleteMark, editMark, isEditable } from "../state/editing";
import { canRedo, canUndo, redo, undo } from "../state/history";
import { marks, selectedMark } from "../state/marks";
import { submitting } from "../state/outbox";
import { clearReading, picks } from "../state/reading";
import { mayChange } from "../state/rights";
import { words } from "../text/pointing";
import { firstClick } from "../tools/sketch";
import { activeTool } from "../tools/table";
import type { Command } from "./command";

const offered = () => mayChange.value;
const selected = () => marks.value.find((mark) => mark.id === selectedMark.value && isEditable(mark));

function onSelected(id: string, label: string, key: string, act: typeof editMark): Command {
  const run = () => {
    const mark = selected();
    if (mark) act(mark);
  };
  return { id, label, group: "marks", key, run, offered, enabled: () => selected() !== undefined };
}

function stop(): void {
  if (firstClick()) activeTool.peek().reset?.();
  else if (openNote.peek()) cancelOpenNote();
  else clearReading();
}

const step = { offered, group: "marks", key: "z", control: true, yieldsToText: true, bar: "strip" } as const;

export const MARK_COMMANDS: Command[] = [
  { ...step, id: "undo", label: words.undo, icon: Undo2, run: undo, enabled: () => canUndo.value && !submitting.value },
  {
    ...step,
    id: "redo",
    label: words.redo,
    shift: true,
    icon: Redo2,
    run: redo,
    enabled: () => canRedo.value && !submitting.value,
  },
  onSelected("edit-mark", words.editSelected, "F2", editMark),
  onSelected("delete-mark", words.deleteSelected, "Delete", deleteMark),
  {
    id: "stop",
    label: words.stop,
    group: "marks",
    key: "Escape",
    run: stop,
    enabled: () => Boolean(firstClick() ?? openNote.value ?? picks.value.length),
  },
];
