import type { LucideIcon } from "lucide-preact";
import type { Sight } from "../viewer/overlays/sight";
import type { Pixel } from "../viewer/view";

export interface Aim {
  pixel: Pixel;
  sight: Sight;
  /** How far from the pixel, in CSS pixels, something may be to be meant. A finger is less exact. */
  reach: number;
  /** Alt is held, which turns snapping off. */
  free: boolean;
}

export interface Gesture {
  move(aim: Aim): void;
  /** `moved` is false for a press that was no drag. */
  end(aim: Aim, moved: boolean): void;
}

export type Option = { label: string } & (
  | { type: "choice"; value: string; choices: { value: string; label: string; choose(): void }[] }
  | { type: "slider"; value: number; min: number; max: number; unit: string; set(value: number): void }
);

export interface Tool {
  id: string;
  label: string;
  /** What to do with it now, in one line. */
  hint(): string;
  icon: LucideIcon;
  key: string;
  cursor: "default" | "crosshair";
  /** A click on a section's cap is of no use to it. */
  needsSurface?: true;
  /** It makes no mark by itself, so a viewer has it too. */
  onlyLooks?: true;
  options?(): Option[];
  /** A press that no gesture took and that was no drag, or Enter. */
  click(aim: Aim): void;
  /** Without a gesture in return, a drag orbits. */
  press?(aim: Aim): Gesture | undefined;
  hover?(aim: Aim): void;
  /** Drops what is half done. */
  reset?(): void;
}

export function choice<Value extends string>(
  label: string,
  value: Value,
  names: Record<Value, string>,
  values: readonly Value[],
  choose: (value: Value) => void,
): Option {
  const choices = values.map((each) => ({ value: each, label: names[each], choose: () => choose(each) }));
  return { type: "choice", label, value, choices };
}
