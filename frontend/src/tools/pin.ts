import { MapPin } from "lucide-preact";
import { beginNote } from "../state/marks";
import { text } from "../text";
import type { Tool } from "./tool";

export const pin: Tool = {
  id: "pin",
  label: text.commands.pin,
  hint: text.hints.pin,
  icon: MapPin,
  key: "p",
  cursor: "crosshair",
  click(hit) {
    if (hit) beginNote({ place: hit.place, note: "" });
  },
};
