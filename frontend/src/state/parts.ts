import { batch, computed, signal } from "@preact/signals";
import type { OutlineRow } from "./outline";

export const outline = signal<OutlineRow[]>([]);
export const helpersShown = signal(false);

// Held by row key, so that they carry over to the next version.
const hiddenKeys = signal<ReadonlySet<string>>(new Set());
export const collapsedKeys = signal<ReadonlySet<string>>(new Set());
export const selectedKey = signal<string | undefined>(undefined);

/** The tree offers "Mark this part" once this is set. */
export const partMarker = signal<((partId: number) => void) | undefined>(undefined);

export const isHelper = (row: OutlineRow): boolean => row.role !== undefined && row.role !== "model";

const partRows = computed(() => {
  const byId: OutlineRow[] = [];
  for (const row of outline.value) if (row.partId !== undefined) byId[row.partId] = row;
  return byId;
});

export const partCount = computed(() => partRows.value.filter((row) => !isHelper(row)).length);
export const hasHelpers = computed(() => partRows.value.some(isHelper));
export const anyHidden = computed(() => partRows.value.some((row) => hiddenKeys.value.has(row.key)));
export const partName = (partId: number): string => partRows.value[partId]?.name ?? "";

/** By part id. */
export const visibility = computed(() => {
  const [hidden, helpers] = [hiddenKeys.value, helpersShown.value];
  return partRows.value.map((row) => !hidden.has(row.key) && (helpers || !isHelper(row)));
});

const indexOfKey = computed(() => new Map(outline.value.map((row, index) => [row.key, index])));
export const selectedRow = computed(() => outline.value[indexOfKey.value.get(selectedKey.value ?? "") ?? -1]);

const partsIn = (row: OutlineRow) =>
  outline.value.slice(indexOfKey.value.get(row.key), row.end).filter((inner) => inner.partId !== undefined);

export const selectedParts = computed(
  () => new Set(selectedRow.value ? partsIn(selectedRow.value).flatMap((row) => row.partId ?? []) : []),
);

/** The rows that are not inside a collapsed group. */
export const listedRows = computed(() => {
  const [collapsed, helpers] = [collapsedKeys.value, helpersShown.value];
  let skipUntil = 0;
  return outline.value.filter((row, index) => {
    if (index < skipUntil) return false;
    if (collapsed.has(row.key)) skipUntil = row.end;
    return helpers || !isHelper(row);
  });
});

export const isHidden = (row: OutlineRow): boolean => partsIn(row).every((part) => hiddenKeys.value.has(part.key));

function withKeys(keys: ReadonlySet<string>, rows: OutlineRow[], present: boolean): Set<string> {
  const changed = new Set(keys);
  for (const { key } of rows) {
    if (present) changed.add(key);
    else changed.delete(key);
  }
  return changed;
}

export function toggleHidden(row: OutlineRow): void {
  hiddenKeys.value = withKeys(hiddenKeys.value, partsIn(row), !isHidden(row));
}

export const hiddenPartIds = computed(() =>
  partRows.value.flatMap((row, partId) => (hiddenKeys.value.has(row.key) ? partId : [])),
);

export function hideOnly(partIds: number[]): void {
  hiddenKeys.value = new Set(partIds.flatMap((partId) => partRows.value[partId]?.key ?? []));
}

export function showAllParts(): void {
  hiddenKeys.value = new Set();
}

export function setCollapsed(row: OutlineRow, collapsed: boolean): void {
  collapsedKeys.value = withKeys(collapsedKeys.value, [row], collapsed);
}

/** Also opens the groups that hold it. */
export function selectPart(partId: number | undefined): void {
  const key = partRows.value[partId ?? -1]?.key;
  const at = indexOfKey.value.get(key ?? "") ?? -1;
  const holders = outline.value.filter((row, index) => index < at && row.end > at);
  batch(() => {
    collapsedKeys.value = withKeys(collapsedKeys.value, holders, false);
    selectedKey.value = key;
  });
}
