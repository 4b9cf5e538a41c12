import type { Spot } from "../api/pointing";
import { displayScale } from "../state/lengths";
import { unitsOfPart } from "../state/scene";
import type { Aim } from "./tool";

/** A dragged length in the file's units, moved to the roundest number of display units that a pixel or two allow. */
export function roundDragged(length: number, at: Spot, { sight, free }: Aim, pixels = 2): number {
  if (free) return length;
  const scale = displayScale(unitsOfPart(at.part_id));
  const least = pixels * sight.pixelSize(at) * scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 5].find((factor) => factor * power >= least) ?? 10);
  return (Math.round((length * scale) / step) * step) / scale;
}
