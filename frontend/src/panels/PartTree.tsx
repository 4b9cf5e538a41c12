import { ChevronDown, ChevronRight, CircleDashed, Eye, EyeOff, Focus, MessageSquarePlus } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { camera } from "../state/camera";
import type { OutlineRow } from "../state/outline";
import {
  collapsedKeys,
  isGhost,
  isHidden,
  listedRows,
  partMarker,
  partQuery,
  selectedKey,
  setCollapsed,
  toggleGhost,
  toggleHidden,
  toggleIsolated,
} from "../state/parts";
import { mayChange } from "../state/rights";
import { text } from "../text";
import { IconButton } from "./buttons";

const SPARE_ROWS = 6;
/** Deeper rows are indented no further, or their names would leave the panel. */
const DEEPEST_INDENT = 8;
const rowId = (index: number) => `part-row-${index}`;

/** Its buttons are not named after the part, or one called "pin" would answer to the name of a tool. */
function Row({ row, index }: { row: OutlineRow; index: number }) {
  const isGroup = row.partId === undefined;
  const { partId } = row;
  const markPart = mayChange.value && partMarker.value;
  const collapsed = !partQuery.value && collapsedKeys.value.has(row.key);
  const selected = selectedKey.value === row.key;
  const hidden = isHidden(row);
  const ghost = isGhost(row);
  const name = row.name || text.parts.unnamedGroup;
  const Chevron = collapsed ? ChevronRight : ChevronDown;
  const role = row.role && row.role !== "model" && text.parts.roles[row.role];
  const fold = (event: Event) => {
    event.stopPropagation();
    setCollapsed(row, !collapsed);
  };
  return (
    <div
      id={rowId(index)}
      class="part-row"
      role="treeitem"
      aria-label={[name, role, hidden && text.parts.hidden, ghost && text.parts.ghosted].filter(Boolean).join(", ")}
      aria-level={row.depth + 1}
      aria-selected={selected}
      aria-expanded={isGroup ? !collapsed : undefined}
      data-hidden={hidden || ghost}
      style={{ "--index": index, "--depth": Math.min(row.depth, DEEPEST_INDENT) }}
      onClick={({ detail }) => (selectedKey.value = selected && detail < 2 ? undefined : row.key)}
      onDblClick={({ target }) => !(target as Element).closest("button, .fold") && camera.value?.fitSelection()}
    >
      <span class="fold" onClick={isGroup ? fold : undefined}>
        {isGroup && <Chevron aria-hidden="true" />}
      </span>
      <span class="clipped" title={name}>
        {name}
      </span>
      {role && <span class="tag">{role}</span>}
      {selected && partId !== undefined && markPart && (
        <IconButton icon={MessageSquarePlus} label={text.parts.mark} onClick={() => markPart(partId)} />
      )}
      {selected && (
        <IconButton icon={Focus} label={text.parts.isolate} tabIndex={-1} onClick={() => toggleIsolated(row)} />
      )}
      {(selected || ghost) && (
        <IconButton
          icon={CircleDashed}
          label={ghost ? text.parts.solid : text.parts.ghost}
          tabIndex={-1}
          onClick={() => toggleGhost(row)}
        />
      )}
      <IconButton
        icon={hidden ? EyeOff : Eye}
        label={hidden ? text.parts.show : text.parts.hide}
        tabIndex={-1}
        onClick={() => toggleHidden(row)}
      />
    </div>
  );
}

function keyActions(rows: OutlineRow[], at: number): Record<string, (() => void) | undefined> {
  const go = (index: number) => () => (selectedKey.value = rows[Math.max(0, Math.min(index, rows.length - 1))]?.key);
  const row = rows[at];
  const group = row?.partId === undefined ? row : undefined;
  return {
    ArrowDown: go(at + 1),
    ArrowUp: go(at - 1),
    Home: go(0),
    End: go(rows.length),
    ArrowLeft: group && (() => setCollapsed(group, true)),
    ArrowRight: group && (() => setCollapsed(group, false)),
    " ": row && (() => toggleHidden(row)),
    Escape: () => (selectedKey.value = undefined),
  };
}

/** Only the rows in view exist. */
export function PartTree() {
  const rows = listedRows.value;
  const list = useRef<HTMLDivElement>(null);
  const [{ top, height, rowHeight }, setWindow] = useState({ top: 0, height: 0, rowHeight: 1 });
  const selected = selectedKey.value;
  const at = selected === undefined ? -1 : rows.findIndex((row) => row.key === selected);

  const measure = () => {
    if (!list.current) return;
    const rowHeight = parseFloat(getComputedStyle(list.current).getPropertyValue("--row"));
    setWindow({ top: list.current.scrollTop, height: list.current.clientHeight, rowHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (at < 0 || !height) return;
    list.current?.scrollTo({ top: Math.min(at * rowHeight, Math.max(top, (at + 1) * rowHeight - height)) });
  }, [selected, height]);

  const onKeyDown = (event: KeyboardEvent) => {
    const action = keyActions(rows, at)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
  const end = Math.ceil((top + height) / rowHeight) + SPARE_ROWS;
  return (
    <div
      ref={list}
      class="part-tree"
      role={rows.length ? "tree" : undefined}
      tabIndex={rows.length ? 0 : undefined}
      aria-label={rows.length ? text.parts.title : undefined}
      aria-activedescendant={at >= first && at < end ? rowId(at) : undefined}
      data-flat={rows[0]?.partId !== undefined && rows.every((row) => row.partId !== undefined)}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${rows.length * rowHeight}px` }}>
        {rows.slice(first, end).map((row, offset) => (
          <Row key={row.key} row={row} index={first + offset} />
        ))}
      </div>
    </div>
  );
}
