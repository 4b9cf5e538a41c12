import { MousePointer2 } from "lucide-preact";
import { selectPart } from "../state/parts";
import { text } from "../text";
import type { Tool } from "./tool";

export const select: Tool = {
  id: "select",
  label: text.commands.select,
  hint: text.hints.select,
  icon: MousePointer2,
  key: "v",
  cursor: "default",
  click: (hit) => selectPart(hit?.place.part_id),
};
