// For tests.

import { Box3, Matrix4, Vector3, type BufferGeometry } from "three";
import type { PlacedPart } from "./assembly";
import type { Piece } from "./display";

export function partOf(geometry: BufferGeometry, placement = new Matrix4()): PlacedPart {
  // Rounded, because three.js closes a round shape with sines that differ in their last bits.
  const positions = Float32Array.from(
    geometry.getAttribute("position").array,
    (value) => Math.round(value * 1e6) / 1e6,
  );
  const indices = Uint32Array.from(geometry.index!.array);
  const piece: Piece = { material: undefined, positions, indices, faceOf: (triangle) => triangle };
  const box = new Box3().setFromArray(positions);
  return {
    id: 0,
    shape: { origin: new Vector3(), box, pieces: [piece] },
    shapeToFile: placement,
    shapeToStage: placement,
    box: box.clone().applyMatrix4(placement),
    visible: true,
  } as PlacedPart;
}
