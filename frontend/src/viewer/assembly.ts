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
  /** Where its file stands. */
  stand: Matrix4;
  /** Where it is shown now: `stand`, and then `shift`. These, `shapeToStage` and `box` follow an explosion. */
  fileToStage: Matrix4;
  shift: Vector3;
  shapeToStage: Matrix4;
  /** On the stage. */
  box: Box3;
  visible: boolean;
  /** Seen through, and not picked. */
  ghost: boolean;
}

/** Indexed by part id: the files number their parts one after another. */
export type Assembly = PlacedPart[];

export function assemble(files: StagedFile[]): Assembly {
  return files.flatMap(({ file, display }) => {
    const stand = new Matrix4().fromArray(file.stage);
    const recentring = new Matrix4();
    return display.manifest.parts.map((part, index): PlacedPart => {
      const shape = display.shapes[part.mesh]!;
      const helper = (part.role ?? "model") !== "model";
      const placement = new Matrix4().fromArray(display.placements, index * 16);
      const shapeToFile = placement.multiply(recentring.makeTranslation(shape.origin));
      const shapeToStage = stand.clone().multiply(shapeToFile);
      return {
        id: file.first_part_id + index,
        shape,
        display,
        material: part.material ?? undefined,
        helper,
        shapeToFile,
        stand,
        fileToStage: stand.clone(),
        shift: new Vector3(),
        shapeToStage,
        box: shape.box.clone().applyMatrix4(shapeToStage),
        visible: !helper,
        ghost: false,
      };
    });
  });
}

export const boxAround = (parts: PlacedPart[]): Box3 => parts.reduce((box, part) => box.union(part.box), new Box3());

/** Each part moves by `amount` times the way from the centre of its file to its own. */
export function explode(assembly: Assembly, amount: number): void {
  const fileBoxes = new Map<Matrix4, Box3>();
  for (const { stand, box, shift, helper } of assembly) {
    box.translate(shift.negate());
    if (!helper) fileBoxes.set(stand, (fileBoxes.get(stand) ?? new Box3()).union(box));
  }
  const centre = new Vector3();
  for (const { stand, box, shift, fileToStage, shapeToStage, shapeToFile } of assembly) {
    (fileBoxes.get(stand) ?? box).getCenter(centre);
    box.translate(box.getCenter(shift).sub(centre).multiplyScalar(amount));
    fileToStage.makeTranslation(shift).multiply(stand);
    shapeToStage.multiplyMatrices(fileToStage, shapeToFile);
  }
}

export const onStage = (part: PlacedPart, point: Point): Vector3 =>
  new Vector3(...point).applyMatrix4(part.fileToStage);
