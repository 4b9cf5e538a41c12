import { signal } from "@preact/signals";

export interface LabelDrag {
  move(pixel: { x: number; y: number }): void;
  /** Without a pixel it is called off. */
  end(pixel?: { x: number; y: number }): void;
}

/** Starts to move a mark by its label. Set once there is a viewer. */
export const labelDragger = signal<((id: string) => LabelDrag | undefined) | undefined>(undefined);
