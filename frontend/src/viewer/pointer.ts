import type { Pixel } from "./view";

/** A press that a tool has taken. The camera stays still until it ends. */
export interface Drag {
  move(pixel: Pixel, event: PointerEvent): void;
  /** `moved` is false when it never strayed further than a click may. */
  end(pixel: Pixel, moved: boolean, event: PointerEvent): void;
  /** A second finger came down, or the browser took the pointer away. */
  cancel(): void;
}

/** What the canvas offers a tool. */
export interface PointerHandler {
  /** The main button or a first finger went down. Without a drag in return, the press moves the camera or clicks. */
  press?(pixel: Pixel, event: PointerEvent): Drag | undefined;
  /** A press that was no drag. The keyboard's click has no event. */
  click?(pixel: Pixel, event?: PointerEvent): void;
  /** At most once a frame while no button is down, and with nothing when the pointer leaves or a drag begins. */
  hover?(pixel: Pixel | undefined, event: PointerEvent): void;
}
