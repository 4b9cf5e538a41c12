// The part tree as a flat list, which is what a virtualised panel needs.

import type { DisplayManifest, PartGroup, Role, SceneFile } from "../api/messages";
import { text } from "../text";

export interface OutlineRow {
  /** The same for the same part or group of another version. */
  key: string;
  name: string;
  depth: number;
  /** One past the last row that this one holds. */
  end: number;
  /** Not set on a group or a file. */
  partId?: number;
  role?: Role;
}

export interface OutlinedFile {
  name: string;
  file: Pick<SceneFile, "first_part_id" | "unnamed_part">;
  manifest: Pick<DisplayManifest, "parts" | "groups">;
}

interface Node extends Pick<OutlineRow, "name" | "partId" | "role"> {
  children: Node[];
  /** What the keys of its children begin with, where that is not its name. */
  scope?: string;
}

function treeOf({ name, file, manifest }: OutlinedFile, parts: Node[]): Node {
  const root: Node = { name, children: [] };
  const plates = [...new Set(manifest.parts.flatMap(({ plate }) => plate ?? []))].sort((one, other) => one - other);
  const nodes = new Map<string, Node>();
  for (const plate of plates) {
    const node = { name: text.parts.plate(plate), children: [] };
    nodes.set(`${plate}`, node);
    root.children.push(node);
  }
  // Made on first use, so groups come in the order of their parts and empty ones are left out.
  const groupAt = (index: number | null | undefined, plate: string): Node => {
    const group = index == null ? undefined : manifest.groups[index];
    if (index == null || !group) return nodes.get(plate) ?? root;
    let node = nodes.get(`${plate}/${index}`);
    if (!node) {
      nodes.set(`${plate}/${index}`, (node = { name: group.name, children: [] }));
      groupAt(group.parent, plate).children.push(node);
    }
    return node;
  };
  manifest.parts.forEach(({ name, group, plate, role = "model" }, index) => {
    const partId = file.first_part_id + index;
    parts[partId] = { name: name || file.unnamed_part, partId, role, children: [] };
    groupAt(group, String(plate)).children.push(parts[partId]);
  });
  return root;
}

function agentsGroups(groups: PartGroup[], parts: Node[]): Node[] {
  const top: Node[] = [];
  const byPath = new Map<string, Node>();
  for (const { path, part_ids: ids } of groups) {
    const children = ids.flatMap((partId) => parts[partId] ?? []);
    const node = { name: path.at(-1) ?? "", scope: `//${path.join("/")}`, children };
    byPath.set(path.join("/"), node);
    (byPath.get(path.slice(0, -1).join("/"))?.children ?? top).push(node);
  }
  return top;
}

/** Exporters wrap a part in a group of its own, which adds a row and says nothing. */
function unwrapped(node: Node): Node {
  const [only, other] = node.children;
  const idle = only && !other && node.scope === undefined && (!node.name || node.name === only.name);
  return idle ? unwrapped(only) : node;
}

/** The agent's groups come first, and the files' own trees after them. */
export function outlineOf(files: OutlinedFile[], groups: PartGroup[] = []): OutlineRow[] {
  const rows: OutlineRow[] = [];
  const seen = new Map<string, number>();
  const visit = (given: Node, depth: number, parentName: string) => {
    const { children, scope, ...node } = unwrapped(given);
    const path = `${parentName}/${node.name}`;
    const occurrence = (seen.get(path) ?? 0) + 1;
    seen.set(path, occurrence);
    const row = { ...node, key: `${path}#${occurrence}`, depth, end: 0 };
    rows.push(row);
    for (const child of children) visit(child, depth + 1, scope ?? node.name);
    row.end = rows.length;
  };
  const parts: Node[] = [];
  const trees = files.map((file) => treeOf(file, parts));
  const own = trees.length > 1 ? trees : trees.flatMap((tree) => tree.children);
  for (const node of agentsGroups(groups, parts)) visit(node, 0, "//");
  for (const node of groups.length ? [{ name: text.parts.all, scope: "", children: own }] : own) visit(node, 0, "");
  return rows;
}
