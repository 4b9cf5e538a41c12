// Paint belongs to triangles, so it is moved by taking it off and painting its picture on again elsewhere.

import { Box2, Vector2, Vector3 } from "three";
import type { Patch } from "../../api/pointing";
import type { PlacedPart } from "../assembly";
import type { Pixel } from "../view";
import type { Viewer } from "../viewer";
import { Brush } from "./brush";
import { patchGeometry } from "./geometry";

/** On the screen. Paint that runs out of view may be anywhere in it. */
function boundsOf({ model, view }: Viewer, coverage: Patch[]): Box2 {
  const [bounds, corner, seen] = [new Box2(), new Vector3(), new Vector2()];
  for (const patch of coverage) {
    const { shape, shapeToStage } = model!.assembly[patch.part_id]!;
    const positions = patchGeometry(shape, patch).getAttribute("position");
    for (let index = 0; index < positions.count; index++) {
      const pixel = view.pixelOf(corner.fromBufferAttribute(positions, index).applyMatrix4(shapeToStage));
      if (!pixel) return new Box2(new Vector2(), new Vector2(view.width, view.height));
      bounds.expandByPoint(seen.copy(pixel));
    }
  }
  return bounds;
}

/** A brush that has moved the paint which is seen `by` so many pixels. Paint that is out of sight stays. */
export function shifted(viewer: Viewer, part: PlacedPart, coverage: Patch[], by: Pixel): Brush {
  const [before, after] = [new Brush(viewer, part, coverage), new Brush(viewer, part, coverage)];
  const bounds = boundsOf(viewer, coverage);
  const [middle, radius] = [bounds.getCenter(new Vector2()), bounds.min.distanceTo(bounds.max) / 2 + 1];
  after.dab(middle, radius, true);
  after.dab(middle.add(by), radius, false, (pixel) => {
    const source = new Vector2().subVectors(pixel, by);
    const place = bounds.containsPoint(source) ? viewer.pick(source)?.place : undefined;
    return place !== undefined && before.covers(place);
  });
  return after;
}
