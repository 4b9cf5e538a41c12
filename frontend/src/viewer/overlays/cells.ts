// Runs and cells, as meshcue/contract/feedback/coverage.py defines them.

/** A triangle cut into `divisions`² cells. `flags` is indexed by cell number, and is 1 where painted. */
export interface Grid {
  divisions: number;
  flags: Uint8Array;
}

export const emptyGrid = (divisions: number): Grid => ({ divisions, flags: new Uint8Array(2 * divisions ** 2) });

/** How many cells a row has inside the triangle. They start at number 2 · row · divisions. */
export const rowLength = (divisions: number, row: number): number => 2 * (divisions - row) - 1;

export function cellAt(divisions: number, second: number, third: number): number {
  const row = Math.min(Math.floor(divisions * second), divisions - 1);
  const column = Math.floor(divisions * third);
  const upper = divisions * (second + third) - row - column > 1 ? 1 : 0;
  return 2 * row * divisions + Math.min(2 * column + upper, rowLength(divisions, row) - 1);
}

/** The second and third barycentric weights of a cell's centre. */
export function centreOf(divisions: number, cell: number): [number, number] {
  const inset = cell % 2 ? 2 / 3 : 1 / 3;
  const square = cell >> 1;
  return [(Math.floor(square / divisions) + inset) / divisions, ((square % divisions) + inset) / divisions];
}

export function eachRun(runs: number[], visit: (first: number, end: number) => void): void {
  for (let index = 0; index < runs.length; index += 2) visit(runs[index]!, runs[index]! + runs[index + 1]!);
}

/** Runs cut at the ends of rows, without what lies outside the triangle. `first` and `end` count within the row. */
export function eachStrip(
  divisions: number,
  runs: number[],
  visit: (row: number, first: number, end: number) => void,
): void {
  const stride = 2 * divisions;
  eachRun(runs, (first, end) => {
    for (let row = Math.floor(first / stride); row * stride < end && row < divisions; row++) {
      const [from, to] = [Math.max(first - row * stride, 0), Math.min(end - row * stride, rowLength(divisions, row))];
      if (from < to) visit(row, from, to);
    }
  });
}

export function gridOf(divisions: number, runs: number[]): Grid {
  const grid = emptyGrid(divisions);
  eachStrip(divisions, runs, (row, first, end) =>
    grid.flags.fill(1, 2 * row * divisions + first, 2 * row * divisions + end),
  );
  return grid;
}

export function refined(coarse: Grid, divisions: number): Grid {
  const grid = emptyGrid(divisions);
  eachStrip(divisions, [0, grid.flags.length], (row, first, end) => {
    for (let cell = 2 * row * divisions + first; cell < 2 * row * divisions + end; cell++) {
      grid.flags[cell] = coarse.flags[cellAt(coarse.divisions, ...centreOf(divisions, cell))]!;
    }
  });
  return grid;
}

export function runsOfFlags(flags: Uint8Array): number[] {
  const runs: number[] = [];
  for (let first = flags.indexOf(1); first >= 0;) {
    const gap = flags.indexOf(0, first);
    const end = gap < 0 ? flags.length : gap;
    runs.push(first, end - first);
    first = flags.indexOf(1, end);
  }
  return runs;
}

export function runsOfNumbers(numbers: Iterable<number>): number[] {
  const runs: number[] = [];
  for (const number of Uint32Array.from(numbers).sort()) {
    if (number === runs.at(-2)! + runs.at(-1)!) runs[runs.length - 1]!++;
    else runs.push(number, 1);
  }
  return runs;
}

export function countIn(runs: number[]): number {
  let count = 0;
  eachRun(runs, (first, end) => (count += end - first));
  return count;
}
