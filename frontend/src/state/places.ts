// Places that the panels point out on the model, or ask a person to point at.

import { signal } from "@preact/signals";
import type { Point } from "../api/messages";
import { reviewTab } from "./review-tab";
import { shownVersion } from "./project";

/** In the frame of its part's file. */
export interface Site {
  part_id: number;
  point: Point;
  /** Nothing is left of what was there, and the part only gives the frame. */
  gone?: boolean;
  /** The side to look from, where it is known. */
  normal?: Point | null;
  /** Of what is to be seen there. */
  size?: number | null;
}

export interface Beacon extends Site {
  id: string;
  /** With a caption it is a button. */
  caption?: string;
  name?: string;
  choose?: () => void;
}

export interface Pointed {
  anchor: { part_id: number; face: number; barycentric: Point };
  normal: Point;
}

/** The finding or change that was flown to last. */
export const spotlight = signal<Beacon | undefined>(undefined);
/** Each new value is one flight of the camera. */
export const flight = signal<Site | undefined>(undefined);
/** Where the beacons are on the stage, in CSS pixels. bindings/ fills this in. */
export const beaconSpots = signal<{ beacon: Beacon; x: number; y: number }[]>([]);
/** While this is set, it takes the next click on the model from the active tool. */
export const placeWanted = signal<{ prompt: string; take: (pointed: Pointed) => void } | undefined>(undefined);

export function flyTo(site: Site): void {
  flight.value = { ...site };
}

export function pointOut(beacon: Beacon): void {
  spotlight.value = beacon;
  flyTo(beacon);
}

// A place belongs to one version and one list.
for (const owner of [shownVersion, reviewTab]) {
  owner.subscribe(() => (spotlight.value = flight.value = placeWanted.value = undefined));
}
