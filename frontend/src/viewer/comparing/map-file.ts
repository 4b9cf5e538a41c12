// Reads a map, whose layout `meshcue/contract/quality/checks.py` describes.

import type { Place } from "../../api/messages";
import { readContainer } from "../container";

const MAGIC = "MCM1";

interface Manifest {
  limit: number;
  reach?: number;
  parts: { part_id: number; triangle_count: number; divisions: number; values: number }[];
}

/** By triangle. Placings that are alike share one. */
export interface Cells {
  divisions: Uint8Array;
  /** The index of its first cell in the map's `values`. */
  starts: Uint32Array;
}

export interface SurfaceMap {
  limit: number;
  reach: number;
  /** The whole body, read as float32. */
  values: Float32Array;
  parts: Map<number, Cells>;
}

export function readMap(buffer: ArrayBuffer): SurfaceMap {
  const { manifest, body } = readContainer(buffer, MAGIC) as { manifest: Manifest; body: number };

  const shared = new Map<string, Cells>();
  const parts = new Map<number, Cells>();
  for (const part of manifest.parts) {
    const key = `${part.divisions} ${part.values}`;
    let cells = shared.get(key);
    if (!cells) {
      const divisions = new Uint8Array(buffer, body + part.divisions, part.triangle_count);
      const starts = new Uint32Array(divisions.length);
      let next = part.values / Float32Array.BYTES_PER_ELEMENT;
      divisions.forEach((count, face) => {
        starts[face] = next;
        next += count * count;
      });
      shared.set(key, (cells = { divisions, starts }));
    }
    parts.set(part.part_id, cells);
  }
  return {
    limit: manifest.limit,
    reach: manifest.reach ?? manifest.limit,
    values: new Float32Array(buffer, body),
    parts,
  };
}

/** Weights are kept this far inside their triangle, so that a spot on its border is in one of its cells. */
export const INSIDE = 0.9999;

/** NaN where there is none. */
export function valueAt({ parts, values }: SurfaceMap, { part_id, face, barycentric }: Place): number {
  const cells = parts.get(part_id);
  const count = cells?.divisions[face];
  if (!cells || !count) return NaN;
  const [u, v] = [barycentric[1] * count * INSIDE, barycentric[2] * count * INSIDE];
  const [i, j] = [Math.floor(u), Math.floor(v)];
  return values[cells.starts[face]! + j * (2 * count - j) + 2 * i + Number(u - i + v - j > 1)] ?? NaN;
}
