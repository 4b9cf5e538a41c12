// The view as a tool needs it: pixels in, and points in a part's own file frame out. Explode, the up axis and the
// side-by-side layout are undone here, so no tool knows of them.

import { Plane, Vector3, type Ray } from "three";
import type { Place, Point } from "../../api/messages";
import type { Patch, Spot } from "../../api/pointing";
import { onStage, type PlacedPart } from "../assembly";
import type { Pixel } from "../view";
import type { Viewer } from "../viewer";
import { Brush } from "./brush";
import { shifted } from "./shifting";

export interface Touch<Where = Place> {
  place: Where;
  /** On the side that is seen. */
  normal: Point;
}

/** A corner or an edge on the silhouette is as often missed by a few pixels as hit. */
const NEAR_MISSES = Array.from({ length: 8 }, (_, step) => ({
  x: 6 * Math.cos((step * Math.PI) / 4),
  y: 6 * Math.sin((step * Math.PI) / 4),
}));
/** How far beyond a part, in its diagonals, a sketch may still be started. */
const SURROUNDINGS = 0.15;
/** Drawing on a plane that is seen more edge-on than this sine would throw points far away. */
const GRAZING = 0.02;

/** Float32 corners tilt a face that is square to an axis by about this much. */
const tidy = (way: Vector3): Point => {
  const [x = 0, y = 0, z = 0] = way.toArray().map((step) => (Math.abs(step) < 1e-6 ? 0 : step));
  return way.set(x, y, z).normalize().toArray();
};

export class Sight {
  constructor(private readonly viewer: Viewer) {}

  private part(partId: number): PlacedPart {
    return this.viewer.model!.assembly[partId]!;
  }

  private toFile(partId: number) {
    return this.part(partId).fileToStage.clone().invert();
  }

  private ray(partId: number, pixel: Pixel): Ray {
    return this.viewer.view.rayThrough(pixel).applyMatrix4(this.toFile(partId));
  }

  surface(pixel: Pixel): Touch | undefined {
    const hit = this.viewer.pick(pixel);
    return hit && { place: hit.place, normal: tidy(hit.stageNormal.transformDirection(this.toFile(hit.part.id))) };
  }

  surfaceNear(pixel: Pixel): Touch | undefined {
    let touch = this.surface(pixel);
    for (const { x, y } of NEAR_MISSES) touch ??= this.surface({ x: pixel.x + x, y: pixel.y + y });
    return touch;
  }

  /** The section plane, in the frame of the part whose cap is there, or else of the nearest. */
  section(pixel: Pixel): (Touch<Spot> & { onCap: boolean }) | undefined {
    const hit = this.viewer.pickSection(pixel);
    if (!hit) return undefined;
    const away = (part: PlacedPart) => (part.visible ? part.box.distanceToPoint(hit.stagePoint) : Infinity);
    const { id } =
      hit.part ?? this.viewer.model!.assembly.reduce((best, part) => (away(part) < away(best) ? part : best));
    const toFile = this.toFile(id);
    return {
      place: { part_id: id, point: hit.stagePoint.applyMatrix4(toFile).toArray() },
      normal: tidy(hit.stageNormal.transformDirection(toFile)),
      onCap: hit.part !== undefined,
    };
  }

  onPlane({ part_id: partId, point }: Spot, normal: Point, pixel: Pixel): Point | undefined {
    const plane = new Plane().setFromNormalAndCoplanarPoint(new Vector3(...normal), new Vector3(...point));
    const ray = this.ray(partId, pixel);
    if (Math.abs(ray.direction.dot(plane.normal)) < GRAZING) return undefined;
    return ray.intersectPlane(plane, new Vector3())?.toArray();
  }

  /** How far from a spot, along a unit direction, its line passes a pixel most closely. */
  onLine({ part_id: partId, point }: Spot, way: Point, pixel: Pixel): number {
    const { origin, direction } = this.ray(partId, pixel);
    const line = new Vector3(...way);
    const across = line.clone().projectOnPlane(direction);
    return origin.sub(new Vector3(...point)).dot(across) / across.dot(line);
  }

  towardsEye(partId: number): Point {
    const { width, height } = this.viewer.view;
    return this.ray(partId, { x: width / 2, y: height / 2 })
      .direction.negate()
      .toArray();
  }

  pixelOf({ part_id: partId, point }: Spot): Pixel | undefined {
    return this.viewer.view.pixelOf(onStage(this.part(partId), point));
  }

  /** In the file's units. */
  pixelSize({ part_id: partId, point }: Spot): number {
    const part = this.part(partId);
    return this.viewer.view.pixelSize(onStage(part, point)) / part.fileToStage.getMaxScaleOnAxis();
  }

  isCloseToPart({ part_id: partId, point }: Spot): boolean {
    const part = this.part(partId);
    return part.box.distanceToPoint(onStage(part, point)) <= SURROUNDINGS * part.box.min.distanceTo(part.box.max);
  }

  inOneFile(one: number, other: number): boolean {
    return this.part(one).stand === this.part(other).stand;
  }

  /** The middle of the top of a part's box. */
  topOf(partId: number): Spot {
    const { box } = this.part(partId);
    const point = box.getCenter(new Vector3()).setZ(box.max.z).applyMatrix4(this.toFile(partId));
    return { part_id: partId, point: point.toArray() };
  }

  /** It paints only the file that this part is in. */
  brush(partId: number, coverage: Patch[]): Brush {
    return new Brush(this.viewer, this.part(partId), coverage);
  }

  shifted(partId: number, coverage: Patch[], by: Pixel): Brush {
    return shifted(this.viewer, this.part(partId), coverage, by);
  }
}
