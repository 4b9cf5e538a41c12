// Keeps the scene's overlay equal to a list of strokes, building geometry only for those that are new.

import { Group, Mesh, Vector3, type BufferGeometry, type Matrix4, type Object3D } from "three";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import type { Point } from "../../api/messages";
import type { Patch } from "../../api/pointing";
import type { PlacedPart } from "../assembly";
import type { Viewer } from "../viewer";
import { bracketPaths, patchGeometry, pathGeometry } from "./geometry";
import type { Ink } from "./inks";

/** `source` tells one from another: the same object gives the same geometry. */
export type Stroke = { part: PlacedPart; ink: Ink } & (
  | { type: "fill"; source: Patch }
  | { type: "outline"; source: Point[] }
  | { type: "sketch"; source: object; paths: () => Point[][] }
  | { type: "brackets"; source: PlacedPart }
);

interface Drawing {
  stroke: Stroke;
  geometry: BufferGeometry;
  holder: Group;
  /** The part's own matrix, which an explosion changes in place. */
  frame: Matrix4;
}

/** The cursor comes back to the same features again and again. A disposed geometry can be drawn again. */
const fills = new WeakMap<Patch, BufferGeometry>();

function draw(stroke: Stroke): Drawing {
  const { part, ink } = stroke;
  const origin = new Vector3();
  let geometry: BufferGeometry;
  let objects: Object3D[];
  if (stroke.type === "fill") {
    geometry = fills.get(stroke.source) ?? patchGeometry(part.shape, stroke.source);
    fills.set(stroke.source, geometry);
    objects = ink.fill.map((material) => new Mesh(geometry, material));
  } else {
    const paths =
      stroke.type === "outline"
        ? [stroke.source]
        : stroke.type === "sketch"
          ? stroke.paths()
          : bracketPaths(part.shape.box);
    const sides = pathGeometry(paths, origin.fromArray(paths[0]?.[0] ?? [0, 0, 0]));
    geometry = sides;
    const materials = stroke.type === "outline" ? ink.line : ink.uncutLine;
    objects = materials.map((material) => new LineSegments2(sides, material));
  }
  for (const object of objects) {
    object.position.copy(origin);
    object.frustumCulled = false;
    object.renderOrder = stroke.type === "fill" ? 10 : 11;
  }
  const holder = Object.assign(new Group().add(...objects), { matrixAutoUpdate: false });
  const inShape = stroke.type === "fill" || stroke.type === "brackets";
  return { stroke, geometry, holder, frame: inShape ? part.shapeToStage : part.fileToStage };
}

export class Drawings {
  private drawn: Drawing[] = [];

  constructor(private readonly viewer: Viewer) {}

  /** Also call it when parts have moved or been hidden. It asks for a frame only if a stroke came or went. */
  show(strokes: Stroke[]): void {
    const spare = new Map(this.drawn.map((drawing) => [drawing.stroke.source, drawing]));
    const gone = new Set(this.drawn);
    const before = gone.size;
    this.drawn = strokes.map((stroke) => {
      const known = spare.get(stroke.source);
      const fits = known?.stroke.ink === stroke.ink && known.stroke.part === stroke.part;
      return known && fits && gone.delete(known) ? known : draw(stroke);
    });
    for (const { holder, geometry } of gone) {
      holder.removeFromParent();
      geometry.dispose();
    }
    for (const { holder, frame, stroke } of this.drawn) {
      holder.matrix.copy(frame);
      holder.matrixWorldNeedsUpdate = true;
      holder.visible = stroke.part.visible;
      if (!holder.parent) this.viewer.overlay.add(holder);
    }
    if (gone.size || this.drawn.length !== before) this.viewer.redraw();
  }
}
