// A lighter copy of a piece, by vertex clustering: the vertices in each cell of a grid become one, and a triangle stays
// if its corners are in three cells. Edge collapse looks better for its count, but takes seconds where this takes one
// pass, and so could not follow the camera. Nothing is ever picked or measured on a copy.

import type { Plane } from "three";
import { ATTRIBUTES, type Vertices } from "./batches";
import type { Piece } from "./display";

/** Called between blocks of work. It may wait for the page to handle input, or throw to give up. */
export type Pace = () => Promise<void>;

/** A piece, or a copy of one. Each triangle of a copy is one of the piece's, with its corners moved. */
export type Copy = Vertices & Pick<Piece, "indices" | "faceOf">;

const BLOCK = 65_536;
/** Vertices that differ by more lie across a crease or a texture's seam, and keep their own look. */
const SAME_NORMAL = 0.8 * 32_767 ** 2;
const SAME_UV = 0.03;

/** For each vertex, a bit for each plane that it is behind. */
function sidesOf(positions: Float32Array, planes: Plane[]): Uint8Array {
  const sides = new Uint8Array(positions.length / 3);
  planes.forEach(({ normal: { x, y, z }, constant }, bit) => {
    for (let vertex = 0, at = 0; vertex < sides.length; vertex++, at += 3) {
      if (x * positions[at]! + y * positions[at + 1]! + z * positions[at + 2]! < -constant) sides[vertex]! |= 1 << bit;
    }
  });
  return sides;
}

/** Clusters are numbered from 1. The arrays have room for the worst case, and what is never written costs nothing. */
class Clusters {
  readonly ofVertex: Uint32Array;
  readonly firstVertex: Uint32Array;
  /** x, y, z and a count. */
  readonly sums: Float64Array;
  private readonly cells: Int32Array;
  private readonly table: Uint32Array;
  private count = 0;

  constructor(
    private readonly positions: Float32Array,
    private readonly cell: number,
  ) {
    const room = positions.length / 3 + 1;
    this.ofVertex = new Uint32Array(room);
    this.firstVertex = new Uint32Array(room);
    this.sums = new Float64Array(room * 4);
    this.cells = new Int32Array(room * 3);
    this.table = new Uint32Array(2 ** Math.ceil(Math.log2(room * 1.25)));
  }

  add(vertex: number): number {
    const { positions, sums } = this;
    const x = positions[vertex * 3]!;
    const y = positions[vertex * 3 + 1]!;
    const z = positions[vertex * 3 + 2]!;
    const cluster = this.cell ? this.at(x, y, z) : ++this.count;
    if (sums[cluster * 4 + 3]!++ === 0) this.firstVertex[cluster] = vertex;
    sums[cluster * 4]! += x;
    sums[cluster * 4 + 1]! += y;
    sums[cluster * 4 + 2]! += z;
    return (this.ofVertex[vertex] = cluster);
  }

  private at(x: number, y: number, z: number): number {
    const { cells, table, cell } = this;
    const i = Math.floor(x / cell) | 0;
    const j = Math.floor(y / cell) | 0;
    const k = Math.floor(z / cell) | 0;
    const mask = table.length - 1;
    let slot = (Math.imul(i, 73_856_093) + Math.imul(j, 19_349_663) + Math.imul(k, 83_492_791)) & mask;
    for (let found; (found = table[slot]!); slot = (slot + 1) & mask) {
      if (cells[found * 3] === i && cells[found * 3 + 1] === j && cells[found * 3 + 2] === k) return found;
    }
    const cluster = (table[slot] = ++this.count);
    cells[cluster * 3] = i;
    cells[cluster * 3 + 1] = j;
    cells[cluster * 3 + 2] = k;
    return cluster;
  }
}

/** Appends the numbers of one block's triangles that stay to `kept`, and returns its new length. */
function sift(
  indices: Uint32Array,
  start: number,
  sides: Uint8Array,
  clusters: Clusters,
  kept: Uint32Array,
  length: number,
): number {
  const { ofVertex } = clusters;
  const end = Math.min(start + BLOCK, kept.length);
  for (let triangle = start; triangle < end; triangle++) {
    const a = indices[triangle * 3]!;
    const b = indices[triangle * 3 + 1]!;
    const c = indices[triangle * 3 + 2]!;
    if (sides[a]! & sides[b]! & sides[c]!) continue;
    const first = ofVertex[a]! || clusters.add(a);
    const second = ofVertex[b]! || clusters.add(b);
    const third = ofVertex[c]! || clusters.add(c);
    if (first !== second && second !== third && third !== first) kept[length++] = triangle;
  }
  return length;
}

function lookAlike({ normals, uvs }: Piece, one: number, other: number): boolean {
  if (uvs && Math.abs(uvs[one * 2]! - uvs[other * 2]!) + Math.abs(uvs[one * 2 + 1]! - uvs[other * 2 + 1]!) > SAME_UV) {
    return false;
  }
  if (!normals) return true;
  let dot = 0;
  for (let axis = 0; axis < 3; axis++) dot += normals[one * 3 + axis]! * normals[other * 3 + axis]!;
  return dot > SAME_NORMAL;
}

/** Apart from `gather`, whose working arrays a closure made there would keep alive. */
const facesOf = (piece: Piece, kept: Uint32Array) => (triangle: number) => piece.faceOf(kept[triangle]!);

function gather(piece: Piece, { ofVertex, firstVertex, sums }: Clusters, kept: Uint32Array): Copy {
  const indices = new Uint32Array(kept.length * 3);
  const numbers = new Uint32Array(ofVertex.length);
  const sources: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const own = piece.indices[kept[Math.floor(corner / 3)]! * 3 + (corner % 3)]!;
    const shared = firstVertex[ofVertex[own]!]!;
    const source = lookAlike(piece, own, shared) ? shared : own;
    indices[corner] = (numbers[source] ||= sources.push(source)) - 1;
  }

  const positions = new Float32Array(sources.length * 3);
  sources.forEach((source, vertex) => {
    const sum = ofVertex[source]! * 4;
    for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = sums[sum + axis]! / sums[sum + 3]!;
  });
  const copy: Copy = { positions, indices, faceOf: facesOf(piece, kept) };
  for (const { field, kind, size } of ATTRIBUTES) {
    const from = piece[field];
    if (!from || field === "positions") continue;
    const values = new kind(sources.length * size);
    sources.forEach((source, vertex) => {
      for (let index = 0; index < size; index++) values[vertex * size + index] = from[source * size + index]!;
    });
    Object.assign(copy, { [field]: values });
  }
  return copy;
}

/** A `cell` of 0 merges nothing. Triangles wholly behind one of `planes` are left out. */
export async function clustered(piece: Piece, cell: number, planes: Plane[], pace: Pace): Promise<Copy> {
  const sides = sidesOf(piece.positions, planes);
  const clusters = new Clusters(piece.positions, cell);
  const kept = new Uint32Array(piece.indices.length / 3);
  let length = 0;
  for (let start = 0; start < kept.length; start += BLOCK) {
    length = sift(piece.indices, start, sides, clusters, kept, length);
    await pace();
  }
  return gather(piece, clusters, kept.slice(0, length));
}
