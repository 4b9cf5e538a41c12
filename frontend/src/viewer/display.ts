// Reads a display file, whose layout `meshcue/contract/files/display.py` describes. Arrays are views, never copies.

import { Box3, Vector3 } from "three";
import type { MeshBVH } from "three-mesh-bvh";
import type { DisplayManifest, DisplayMesh, DisplayPiece } from "../api/messages";
import { readContainer } from "./container";

const MAGIC = "MCD1";

/** The triangles of a mesh that share a material. */
export interface Piece {
  material: number | undefined;
  positions: Float32Array;
  indices: Uint32Array;
  normals?: Int16Array;
  uvs?: Float32Array;
  secondUvs?: Float32Array;
  colors?: Uint8Array;
  /** A triangle's index in the whole mesh, which is what a mark calls `face`. */
  faceOf(triangle: number): number;
  /** Arrives later, and only for a large piece. */
  tree?: MeshBVH;
}

export interface Shape {
  origin: Vector3;
  /** Relative to `origin`, as are all positions. */
  box: Box3;
  pieces: Piece[];
  edges?: Float32Array;
}

export interface Display {
  manifest: DisplayManifest;
  shapes: Shape[];
  placements: Float64Array;
  images: Blob[];
}

export function readDisplay(buffer: ArrayBuffer): Display {
  const { manifest, body } = readContainer(buffer, MAGIC) as { manifest: DisplayManifest; body: number };

  type ArrayKind<View> = new (buffer: ArrayBuffer, offset: number, length: number) => View;
  const optional = <View>(kind: ArrayKind<View>, offset: number | null | undefined, length: number) =>
    offset == null ? undefined : new kind(buffer, body + offset, length);

  const readPiece = (piece: DisplayPiece): Piece => {
    const { vertex_count: vertices, triangle_count: triangles, first_triangle: first = 0 } = piece;
    const faces = optional(Uint32Array, piece.triangle_ids, triangles);
    return {
      material: piece.material ?? undefined,
      positions: new Float32Array(buffer, body + piece.positions, vertices * 3),
      indices: new Uint32Array(buffer, body + piece.indices, triangles * 3),
      normals: optional(Int16Array, piece.normals, vertices * 3),
      uvs: optional(Float32Array, piece.uvs, vertices * 2),
      secondUvs: optional(Float32Array, piece.second_uvs, vertices * 2),
      colors: optional(Uint8Array, piece.colors, vertices * 4),
      faceOf: (triangle) => faces?.[triangle] ?? first + triangle,
    };
  };

  const readShape = (mesh: DisplayMesh): Shape => ({
    origin: new Vector3(...mesh.origin),
    box: new Box3(new Vector3(...mesh.bounds[0]), new Vector3(...mesh.bounds[1])),
    pieces: mesh.pieces.map(readPiece),
    edges: mesh.edge_count ? optional(Float32Array, mesh.edges, mesh.edge_count * 6) : undefined,
  });

  return {
    manifest,
    shapes: manifest.meshes.map(readShape),
    placements: new Float64Array(buffer, body + manifest.placements, manifest.parts.length * 16),
    images: manifest.images.map(
      ({ offset, length, media_type: type }) => new Blob([new Uint8Array(buffer, body + offset, length)], { type }),
    ),
  };
}
