// The part tree as a flat list, which is what a virtualised panel needs.

import type { DisplayManifest, Role, SceneFile } from "../api/messages";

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
}

function treeOf({ name, file, manifest }: OutlinedFile): Node {
  const root: Node = { name, children: [] };
  const groups = new Map<number, Node>();
  // Made on first use, so groups come in the order of their parts and empty ones are left out.
  const groupAt = (index: number | null | undefined): Node => {
    const group = index == null ? undefined : manifest.groups[index];
    if (index == null || !group) return root;
    let node = groups.get(index);
    if (!node) {
      groups.set(index, (node = { name: group.name, children: [] }));
      groupAt(group.parent).children.push(node);
    }
    return node;
  };
  manifest.parts.forEach(({ name, group, role = "model" }, index) => {
    groupAt(group).children.push({
      name: name || file.unnamed_part,
      partId: file.first_part_id + index,
      role,
      children: [],
    });
  });
  return root;
}

export function outlineOf(files: OutlinedFile[]): OutlineRow[] {
  const rows: OutlineRow[] = [];
  const seen = new Map<string, number>();
  const visit = ({ children, ...node }: Node, depth: number, parentName: string) => {
    const path = `${parentName}/${node.name}`;
    const occurrence = (seen.get(path) ?? 0) + 1;
    seen.set(path, occurrence);
    const row = { ...node, key: `${path}#${occurrence}`, depth, end: 0 };
    rows.push(row);
    for (const child of children) visit(child, depth + 1, node.name);
    row.end = rows.length;
  };
  const trees = files.map(treeOf);
  for (const node of trees.length > 1 ? trees : trees.flatMap((tree) => tree.children)) visit(node, 0, "");
  return rows;
}
