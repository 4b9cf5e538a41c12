import { Triangle } from "three";
import type { Piece, Shape } from "../display";

const indexes = new WeakMap<Piece, Map<number, number>>();

/** A piece's triangles are most often consecutive faces. Otherwise they are indexed, once. */
function triangleOf(piece: Piece, face: number): number | undefined {
  const count = piece.indices.length / 3;
  const guess = face - piece.faceOf(0);
  if (guess >= 0 && guess < count && piece.faceOf(guess) === face) return guess;
  if (piece.faceOf(count - 1) - piece.faceOf(0) === count - 1) return undefined;
  let index = indexes.get(piece);
  if (!index) {
    index = new Map();
    for (let triangle = 0; triangle < count; triangle++) index.set(piece.faceOf(triangle), triangle);
    indexes.set(piece, index);
  }
  return index.get(face);
}

export function readTriangle({ positions, indices }: Piece, triangle: number, corners: Triangle): Triangle {
  corners.a.fromArray(positions, indices[3 * triangle]! * 3);
  corners.b.fromArray(positions, indices[3 * triangle + 1]! * 3);
  corners.c.fromArray(positions, indices[3 * triangle + 2]! * 3);
  return corners;
}

/** In the shape's frame, and in the order that barycentric weights refer to. */
export function cornersOf(shape: Shape, face: number, corners = new Triangle()): Triangle | undefined {
  for (const piece of shape.pieces) {
    const triangle = triangleOf(piece, face);
    if (triangle !== undefined) return readTriangle(piece, triangle, corners);
  }
  return undefined;
}

export const pointIn = ({ a, b, c }: Triangle, second: number, third: number) =>
  a
    .clone()
    .multiplyScalar(1 - second - third)
    .addScaledVector(b, second)
    .addScaledVector(c, third);
