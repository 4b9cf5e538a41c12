// The paint on one part: whole triangles, and grids for those that are painted in part.

import type { Patch } from "../../api/pointing";
import { countIn, eachRun, emptyGrid, gridOf, refined, runsOfFlags, runsOfNumbers, type Grid } from "./cells";

/** `MOST_DIVISIONS` in meshcue/contract/feedback/coverage.py. */
export const MOST_DIVISIONS = 1024;

export class Paint {
  private readonly whole = new Set<number>();
  private readonly partial = new Map<number, { divisions: number; runs: number[] }>();
  /** The grids that this stroke has worked on. */
  private readonly grids = new Map<number, Grid>();

  constructor(
    private readonly partId: number,
    patch?: Patch,
  ) {
    eachRun(patch?.runs ?? [], (first, end) => {
      for (let face = first; face < end; face++) this.whole.add(face);
    });
    for (const { face, ...cells } of patch?.partial ?? []) this.partial.set(face, cells);
  }

  /** Whether all of a triangle is painted (1) or bare (0) already. */
  isAll(face: number, flag: number): boolean {
    return flag ? this.whole.has(face) : !this.whole.has(face) && !this.partial.has(face);
  }

  /** With at least so many divisions, where the limit allows. Hand it to `keep` after changing it. */
  grid(face: number, divisions: number): Grid {
    const stored = this.partial.get(face);
    let grid = this.grids.get(face) ?? (stored && gridOf(stored.divisions, stored.runs));
    grid ??= this.whole.has(face) ? gridOf(divisions, [0, 2 * divisions ** 2]) : emptyGrid(divisions);
    const factor = Math.floor(Math.min(divisions, MOST_DIVISIONS) / grid.divisions);
    if (factor > 1) grid = refined(grid, factor * grid.divisions);
    if (grid.divisions > 1) this.grids.set(face, grid);
    return grid;
  }

  keep(face: number, { divisions, flags }: Grid): void {
    const runs = runsOfFlags(flags);
    const painted = countIn(runs);
    this.whole.delete(face);
    this.partial.delete(face);
    if (painted === divisions ** 2) this.whole.add(face);
    else if (painted) this.partial.set(face, { divisions, runs });
  }

  /** Nothing when the part is bare. */
  patch(): Patch | undefined {
    if (!this.whole.size && !this.partial.size) return undefined;
    const partial = [...this.partial].map(([face, cells]) => ({ face, ...cells }));
    return { part_id: this.partId, runs: runsOfNumbers(this.whole), partial: partial.length ? partial : undefined };
  }
}
