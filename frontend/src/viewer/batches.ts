// Turns any number of parts into few draw calls. Large or much repeated geometry is instanced straight from the
// display file; the rest is copied into one buffer a material. Not BatchedMesh: it draws no lines, and without the
// multi-draw extension it makes a call for every part.

import { BufferAttribute, BufferGeometry, InstancedBufferAttribute, InstancedBufferGeometry } from "three";
import type { Piece } from "./display";

export type Vertices = Pick<Piece, "positions"> & Partial<Piece>;

/** Vertices with the parts that show them. */
export interface Use {
  vertices: Vertices;
  placements: { partId: number; tint?: number[] }[];
}

/** Geometry gets a call of its own when it is more than this share of the model, or too large to be worth copying. */
const OWN_CALL_SHARE = 1 / 32;
const SMALL_VERTICES = 4_096;
const MOST_COPIED_VERTICES = 100_000;

export const ATTRIBUTES = [
  { name: "position", field: "positions", kind: Float32Array, size: 3 },
  { name: "normal", field: "normals", kind: Int16Array, size: 3 },
  { name: "uv", field: "uvs", kind: Float32Array, size: 2 },
  { name: "uv1", field: "secondUvs", kind: Float32Array, size: 2 },
  { name: "paint", field: "colors", kind: Uint8Array, size: 4 },
] as const;

const vertexCount = ({ positions }: Vertices) => positions.length / 3;
const sum = (uses: Use[], count: (vertices: Vertices) => number) =>
  uses.reduce((total, use) => total + count(use.vertices) * use.placements.length, 0);

export const drawnVertices = (uses: Use[]): number => sum(uses, vertexCount);

function instanced({ vertices, placements }: Use): BufferGeometry {
  const geometry = new InstancedBufferGeometry();
  for (const { name, field, kind, size } of ATTRIBUTES) {
    const values = vertices[field];
    if (values) geometry.setAttribute(name, new BufferAttribute(values, size, kind !== Float32Array));
  }
  if (vertices.indices) geometry.setIndex(new BufferAttribute(vertices.indices, 1));
  const partIds = Float32Array.from(placements, ({ partId }) => partId);
  const tints = Uint8Array.from(placements.flatMap(({ tint }) => tint ?? []));
  geometry.setAttribute("partId", new InstancedBufferAttribute(partIds, 1));
  if (tints.length) geometry.setAttribute("tint", new InstancedBufferAttribute(tints, 4, true));
  geometry.instanceCount = placements.length;
  return geometry;
}

function merged(uses: Use[]): BufferGeometry {
  const total = drawnVertices(uses);
  const { vertices: sample, placements } = uses[0]!;
  const columns = ATTRIBUTES.filter(({ field }) => sample[field]).map((attribute) => ({
    ...attribute,
    values: new attribute.kind(total * attribute.size),
  }));
  const indices = new Uint32Array(sum(uses, (vertices) => vertices.indices?.length ?? 0));
  const partIds = new Float32Array(total);
  // One word a vertex, so that a tint is written with `fill`.
  const tints = new Uint32Array(placements[0]!.tint ? total : 0);

  let start = 0;
  let corner = 0;
  for (const { vertices, placements } of uses) {
    for (const { partId, tint } of placements) {
      const end = start + vertexCount(vertices);
      for (const { field, size, values } of columns) values.set(vertices[field]!, start * size);
      const own = vertices.indices ?? [];
      for (let index = 0; index < own.length; index++) indices[corner++] = start + own[index]!;
      partIds.fill(partId, start, end);
      if (tint) tints.fill(new Uint32Array(Uint8Array.from(tint).buffer)[0]!, start, end);
      start = end;
    }
  }

  const geometry = new BufferGeometry();
  for (const { name, kind, size, values } of columns) {
    geometry.setAttribute(name, new BufferAttribute(values, size, kind !== Float32Array));
  }
  if (indices.length) geometry.setIndex(new BufferAttribute(indices, 1));
  if (tints.length) geometry.setAttribute("tint", new BufferAttribute(new Uint8Array(tints.buffer), 4, true));
  return geometry.setAttribute("partId", new BufferAttribute(partIds, 1));
}

/** One geometry a draw call, for uses that share a material, and so have the same attributes. */
export function batch(uses: Use[], modelVertices: number): BufferGeometry[] {
  const standsAlone = (use: Use) =>
    drawnVertices([use]) > Math.max(SMALL_VERTICES, modelVertices * OWN_CALL_SHARE) ||
    vertexCount(use.vertices) * (use.placements.length - 1) > MOST_COPIED_VERTICES;
  const small = uses.filter((use) => !standsAlone(use));
  return [...uses.filter(standsAlone).map(instanced), ...(small.length ? [merged(small)] : [])];
}
