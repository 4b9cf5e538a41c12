import { MousePointer2 } from "lucide-preact";
import { selectedMark } from "../state/marks";
import { selectPart } from "../state/parts";
import { text } from "../text";
import type { Tool } from "./tool";

export const select: Tool = {
  id: "select",
  label: text.commands.select,
  hint: () => text.hints.select,
  icon: MousePointer2,
  key: "v",
  cursor: "default",
  onlyLooks: true,
  click({ sight, pixel }) {
    selectedMark.value = undefined;
    selectPart(sight.surface(pixel)?.place.part_id);
  },
};
