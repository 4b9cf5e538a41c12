import type { LucideIcon } from "lucide-preact";
import type { Hit } from "../viewer/picking";

export interface Tool {
  id: string;
  label: string;
  /** What to do with it, in one line. */
  hint: string;
  icon: LucideIcon;
  key: string;
  cursor: "default" | "crosshair";
  /** A press that was no drag; `hit` is missing when it was beside the model. */
  click(hit: Hit | undefined): void;
}
