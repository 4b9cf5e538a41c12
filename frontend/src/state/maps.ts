// A quantity painted on the model in bands of colour: wall thickness, overhang or deviation.

import { signal } from "@preact/signals";
import { download } from "../api/client";
import { onThisHost } from "../api/page";

export interface Bands {
  /** Ascending. A value that equals an edge belongs to the band above it. */
  edges: number[];
  /** sRGB, one more than there are edges. */
  colors: string[];
}

export interface PaintedMap {
  title: string;
  /** A file in the layout of `meshcue/contract/quality/checks.py`. */
  file: ArrayBuffer;
  /** From the figures that the file states. */
  bands: (limit: number, reach: number) => Bands;
  format: (value: number) => string;
}

/** What is painted now. bindings/ fills these in. */
export const legend = signal<(Bands & Pick<PaintedMap, "title" | "format">) | undefined>(undefined);
/** `value` is NaN on a surface that has none. */
export const probe = signal<{ x: number; y: number; value: number } | undefined>(undefined);

export const downloadMap = (url: string, signal: AbortSignal): Promise<ArrayBuffer> =>
  download(onThisHost(url), { signal });

const SOUND = "#d5d9df";
/** Told apart by lightness too, for those who see no red or green. */
const WARM = ["#f7d774", "#ee8a3c", "#c42028"];
const COOL = ["#1f4fb8", "#4f92e0", "#a9d3f2"];
/** A value that meets its limit may miss it by this share in float32. */
const ROUNDING = 1e-4;

export const thicknessBands = (thinnest: number): Bands => ({
  edges: [1, 1.5, 2.5].map((times) => times * thinnest * (1 - ROUNDING)),
  colors: [...WARM.toReversed(), SOUND],
});

export const overhangBands = (steepest: number): Bands => ({
  edges: [steepest * (2 / 3), steepest, (steepest + 90) / 2].map((edge) => edge * (1 + ROUNDING)),
  colors: [SOUND, ...WARM],
});

export function deviationBands(tolerance: number, largest: number): Bands {
  const step = Math.max(largest - tolerance, 3 * tolerance) / 3;
  const above = [tolerance, ...[1, 2].map((steps) => Number((tolerance + steps * step).toPrecision(2)))];
  return { edges: [...above.toReversed().map((edge) => -edge), ...above], colors: [...COOL, SOUND, ...WARM] };
}
