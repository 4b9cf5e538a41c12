// A preview is a version that `watch` built from someone's proposed values. It belongs to the version they were for.

import { storedByKey } from "./stored";

/** Kept, so that what was begun on a preview is still tied to its version after a reload. */
const bases = storedByKey<string>("previews");

/** The version that this is a preview of, or else the version itself. */
export const baseOf = <Name extends string | undefined>(version: Name): Name | string => bases.get(version) ?? version;

export function noteBase(version: string, base: string | undefined): void {
  if (bases.get(version) !== base) bases.set(version, base);
}
