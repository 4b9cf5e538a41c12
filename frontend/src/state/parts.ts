import { batch, computed, signal, type Signal } from "@preact/signals";
import type { OutlineRow } from "./outline";

export const outline = signal<OutlineRow[]>([]);
export const helpersShown = signal(false);
export const colorByPart = signal(false);
export const partQuery = signal("");
/** The search box takes the focus, and resets this. */
export const searchWanted = signal(false);

// Held by row key, so that they carry over to the next version.
type Keys = Signal<ReadonlySet<string>>;
const hiddenKeys: Keys = signal(new Set());
const ghostKeys: Keys = signal(new Set());
export const collapsedKeys: Keys = signal(new Set());
export const selectedKey = signal<string | undefined>(undefined);

/** The tree offers "Mark this part" once this is set. */
export const partMarker = signal<((partId: number) => void) | undefined>(undefined);

const isHelper = (row: OutlineRow): boolean => row.role !== undefined && row.role !== "model";

/** By part id. A part that is also in the agent's groups goes by its last row, which is in the file's own tree. */
const partRows = computed(() => {
  const byId: OutlineRow[] = [];
  for (const row of outline.value) if (row.partId !== undefined) byId[row.partId] = row;
  return byId;
});

export const partCount = computed(() => partRows.value.filter((row) => !isHelper(row)).length);
export const hasHelpers = computed(() => partRows.value.some(isHelper));
export const partName = (partId: number): string => partRows.value[partId]?.name ?? "";

/** By part id. */
export const visibility = computed(() => {
  const [hidden, helpers] = [hiddenKeys.value, helpersShown.value];
  return partRows.value.map((row) => !hidden.has(row.key) && (helpers || !isHelper(row)));
});
export const ghosts = computed(() => {
  const keys = ghostKeys.value;
  return partRows.value.map((row) => keys.has(row.key));
});
export const hiddenPartIds = computed(() => {
  const keys = hiddenKeys.value;
  return partRows.value.flatMap((row, partId) => (keys.has(row.key) ? partId : []));
});
export const anyHidden = computed(() => hiddenPartIds.value.length > 0 || ghosts.value.includes(true));

const indexOfKey = computed(() => new Map(outline.value.map((row, index) => [row.key, index])));
export const selectedRow = computed(() => outline.value[indexOfKey.value.get(selectedKey.value ?? "") ?? -1]);

function partsIn(row: OutlineRow): OutlineRow[] {
  const byId = partRows.value;
  return outline.value.slice(indexOfKey.value.get(row.key), row.end).flatMap(({ partId }) => byId[partId ?? -1] ?? []);
}

export const selectedParts = computed(
  () => new Set(selectedRow.value ? partsIn(selectedRow.value).flatMap((row) => row.partId ?? []) : []),
);

/** Without case or accents, and with _ and - as spaces, so that "lid screw" finds "Lid_Screw". */
const plain = (name: string) => name.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[_-]/g, " ").toLowerCase();
const plainNames = computed(() => outline.value.map((row) => plain(row.name)));

/** The rows whose names hold every word, with what they hold and what holds them. */
function matching(rows: OutlineRow[], words: string[]): OutlineRow[] {
  const names = plainNames.value;
  const found: OutlineRow[] = [];
  let holders: OutlineRow[] = [];
  let matchEnd = 0;
  rows.forEach((row, index) => {
    while ((holders.at(-1)?.end ?? Infinity) <= index) holders.pop();
    if (index < matchEnd || words.every((word) => names[index]?.includes(word))) {
      found.push(...holders, row);
      holders = [];
      matchEnd = Math.max(matchEnd, row.end);
    } else holders.push(row);
  });
  return found;
}

/** What the search finds, or else the rows that are not inside a collapsed group. */
export const listedRows = computed(() => {
  const [collapsed, helpers] = [collapsedKeys.value, helpersShown.value];
  const words = plain(partQuery.value).split(/\s+/).filter(Boolean);
  let skipUntil = 0;
  const rows = words.length
    ? matching(outline.value, words)
    : outline.value.filter((row, index) => {
        if (index < skipUntil) return false;
        if (collapsed.has(row.key)) skipUntil = row.end;
        return true;
      });
  return helpers ? rows : rows.filter((row) => !isHelper(row));
});

/** It stops at the first part that is not, which matters for a group of 50,000 in a list that is scrolling. */
function allIn(keys: Keys, row: OutlineRow): boolean {
  const [rows, byId, present] = [outline.value, partRows.value, keys.value];
  for (let index = indexOfKey.value.get(row.key) ?? row.end; index < row.end; index++) {
    const part = byId[rows[index]?.partId ?? -1];
    if (part && !present.has(part.key)) return false;
  }
  return true;
}

export const isHidden = (row: OutlineRow): boolean => allIn(hiddenKeys, row);
export const isGhost = (row: OutlineRow): boolean => allIn(ghostKeys, row);

function setKeys(keys: Keys, rows: OutlineRow[], present: boolean): void {
  const changed = new Set(keys.value);
  for (const { key } of rows) {
    if (present) changed.add(key);
    else changed.delete(key);
  }
  keys.value = changed;
}

export const toggleHidden = (row: OutlineRow): void => setKeys(hiddenKeys, partsIn(row), !isHidden(row));
export const toggleGhost = (row: OutlineRow): void => setKeys(ghostKeys, partsIn(row), !isGhost(row));
export const setCollapsed = (row: OutlineRow, collapsed: boolean): void => setKeys(collapsedKeys, [row], collapsed);

/** Hides everything else. Done twice, it brings everything back. */
export function toggleIsolated(row: OutlineRow): void {
  const own = new Set(partsIn(row));
  const hidden = hiddenKeys.value;
  const isolated = partRows.value.every((part) => hidden.has(part.key) !== own.has(part));
  hiddenKeys.value = new Set(isolated ? [] : partRows.value.flatMap((part) => (own.has(part) ? [] : part.key)));
}

export function hideOnly(partIds: number[]): void {
  hiddenKeys.value = new Set(partIds.flatMap((partId) => partRows.value[partId]?.key ?? []));
}

export function showAllParts(): void {
  batch(() => (hiddenKeys.value = ghostKeys.value = new Set()));
}

/** Also brings its first row into the list. */
export function selectPart(partId: number | undefined): void {
  const at = partId === undefined ? -1 : outline.value.findIndex((row) => row.partId === partId);
  const row = outline.value[at];
  batch(() => {
    setKeys(
      collapsedKeys,
      outline.value.filter(({ end }, index) => index < at && end > at),
      false,
    );
    if (row && !listedRows.value.includes(row)) partQuery.value = "";
    selectedKey.value = row?.key;
  });
}
