import { BufferAttribute, BufferGeometry } from "three";
import { MeshBVH } from "three-mesh-bvh";
import type { Piece } from "./display";

export type Triangles = Pick<Piece, "positions" | "indices">;

/** A tree as it crosses from the worker. */
export type PackedTree = ReturnType<typeof MeshBVH.serialize>;

const geometryOf = ({ positions, indices }: Triangles) =>
  new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));

/** `indirect` keeps the triangles in their order, which is what identifies them to the server. */
export const buildTree = (triangles: Triangles): PackedTree =>
  MeshBVH.serialize(new MeshBVH(geometryOf(triangles), { indirect: true }), { cloneBuffers: false });

export const unpackTree = (packed: PackedTree, triangles: Triangles): MeshBVH =>
  MeshBVH.deserialize(packed, geometryOf(triangles), { setIndex: false });
