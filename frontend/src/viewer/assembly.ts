// Where every part of a version is, in float64. It holds nothing on the GPU.

import { Box3, Matrix4, Vector3 } from "three";
import type { Point, SceneFile } from "../api/messages";
import type { Display, Shape } from "./display";

export interface StagedFile {
  file: Pick<SceneFile, "stage" | "first_part_id">;
  display: Display;
}

export interface PlacedPart {
  id: number;
  shape: Shape;
  display: Display;
  material: number | undefined;
  /** A slicer's modifier or support volume: drawn ghosted, and never picked. */
  helper: boolean;
  shapeToFile: Matrix4;
  fileToStage: Matrix4;
  shapeToStage: Matrix4;
  /** On the stage. */
  box: Box3;
  visible: boolean;
}

/** Indexed by part id: the files number their parts one after another. */
export type Assembly = PlacedPart[];

export function assemble(files: StagedFile[]): Assembly {
  return files.flatMap(({ file, display }) => {
    const fileToStage = new Matrix4().fromArray(file.stage);
    const recentring = new Matrix4();
    return display.manifest.parts.map((part, index): PlacedPart => {
      const shape = display.shapes[part.mesh]!;
      const helper = (part.role ?? "model") !== "model";
      const placement = new Matrix4().fromArray(display.placements, index * 16);
      const shapeToFile = placement.multiply(recentring.makeTranslation(shape.origin));
      const shapeToStage = fileToStage.clone().multiply(shapeToFile);
      return {
        id: file.first_part_id + index,
        shape,
        display,
        material: part.material ?? undefined,
        helper,
        shapeToFile,
        fileToStage,
        shapeToStage,
        box: shape.box.clone().applyMatrix4(shapeToStage),
        visible: !helper,
      };
    });
  });
}

export const boxAround = (parts: PlacedPart[]): Box3 => parts.reduce((box, part) => box.union(part.box), new Box3());

export const onStage = (part: PlacedPart, point: Point): Vector3 =>
  new Vector3(...point).applyMatrix4(part.fileToStage);
