// How panels and commands ask for camera moves without knowing the viewer.

import { signal } from "@preact/signals";
import type { Camera, Place } from "../api/messages";

const QUARTER = Math.PI / 2;

/** As in viewer/pose.ts. */
export const HEADINGS = {
  home: { yaw: Math.PI / 5, pitch: Math.PI / 6.5 },
  front: { yaw: 0, pitch: 0 },
  back: { yaw: 2 * QUARTER, pitch: 0 },
  left: { yaw: -QUARTER, pitch: 0 },
  right: { yaw: QUARTER, pitch: 0 },
  top: { yaw: 0, pitch: QUARTER },
  bottom: { yaw: 0, pitch: -QUARTER },
};

export type StandardView = keyof typeof HEADINGS;

export interface CameraControls {
  /** Frames the visible parts, from a heading or from where the camera is. */
  fit(from?: { yaw: number; pitch: number }): void;
  fitSelection(): void;
  /** A PNG of what is on the stage. */
  picture(): Promise<Blob>;
  orbit(yaw: number, pitch: number): void;
  zoom(factor: number): void;
  /** Brings a place into view, if it is not. */
  reveal(place: Place): void;
  /** In the first file's frame. Nothing until a model is shown. */
  describe(): Camera | undefined;
  /** `steady` is for one of a stream of cameras, which are joined without easing. */
  restore(camera: Camera, pace?: "steady"): void;
  /** The keyboard's click. */
  applyToolAtCentre(): void;
}

/** Set once there is a viewer. */
export const camera = signal<CameraControls | undefined>(undefined);
export const heading = signal(HEADINGS.home);
