// A file and its edits as the rows that a person reads.

import type { Edit } from "../api/messages";

export interface Row {
  /** From 1: in the earlier file for a removed row, and otherwise in this one. */
  line: number;
  text: string;
  change?: "added" | "removed";
}

export interface Rows {
  rows: Row[];
  /** The index of each edit's first row. */
  starts: number[];
}

export function rowsOf(text: string, edits: Edit[]): Rows {
  const lines = text ? text.replace(/\n$/, "").split("\n") : [];
  const [rows, starts]: [Row[], number[]] = [[], []];
  let next = 1;
  const takeBefore = (end: number, change?: "added") => {
    for (; next < end; next++) rows.push({ line: next, text: lines[next - 1] ?? "", change });
  };
  for (const { line, added, old_line, removed } of edits) {
    takeBefore(line);
    starts.push(rows.length);
    removed.forEach((gone, index) => rows.push({ line: old_line + index, text: gone, change: "removed" }));
    takeBefore(line + added, "added");
  }
  takeBefore(lines.length + 1);
  return { rows, starts };
}
