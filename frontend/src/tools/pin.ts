import { MapPin } from "lucide-preact";
import { beginNote } from "../state/editing";
import { text } from "../text";
import { hoverFeature } from "./features";
import type { Tool } from "./tool";

export const pin: Tool = {
  id: "pin",
  label: text.commands.pin,
  hint: () => text.hints.pin,
  icon: MapPin,
  key: "p",
  cursor: "crosshair",
  needsSurface: true,
  hover: hoverFeature,
  click({ sight, pixel }) {
    const touch = sight.surface(pixel);
    if (touch) beginNote({ kind: "pin", ...touch, pointing: {}, figure: {} });
  },
};
