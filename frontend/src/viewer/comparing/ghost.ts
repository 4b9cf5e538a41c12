// Another version, drawn through the shown one.

import * as three from "three";
import type { Assembly } from "../assembly";
import { Skin } from "./skin";

/** Its surfaces show only where they stand out of the shown model; its edges show everywhere, faintly inside. */
export function ghostOf(assembly: Assembly, color: three.Color, clippingPlanes: three.Plane[]): Skin {
  const skin = new Skin();
  const shared = { transparent: true, depthWrite: false, clippingPlanes };
  const behindEqual = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 64 };
  const surface = new three.MeshBasicMaterial({ ...shared, ...behindEqual, opacity: 0.45, side: three.DoubleSide });
  const seenEdge = new three.LineBasicMaterial(shared);
  const buriedEdge = new three.LineBasicMaterial({ ...shared, opacity: 0.4, depthFunc: three.GreaterDepth });
  for (const material of [surface, seenEdge, buriedEdge]) skin.own(material).color = color;

  const geometries = new Map<Float32Array | Uint32Array, three.BufferGeometry>();
  const geometryOf = (positions: Float32Array, indices?: Uint32Array) => {
    let geometry = geometries.get(indices ?? positions);
    if (!geometry) {
      geometry = skin.own(new three.BufferGeometry()).setAttribute("position", new three.BufferAttribute(positions, 3));
      if (indices) geometry.setIndex(new three.BufferAttribute(indices, 1));
      geometries.set(indices ?? positions, geometry);
    }
    return geometry;
  };

  for (const part of assembly) {
    const { pieces, edges } = part.shape;
    for (const { positions, indices } of pieces) {
      skin.wear(part, new three.Mesh(geometryOf(positions, indices), surface), -1);
    }
    for (const material of edges ? [seenEdge, buriedEdge] : []) {
      // Before the model's own edges, which then cover those that the versions share.
      skin.wear(part, new three.LineSegments(geometryOf(edges!), material), -1);
    }
  }
  return skin;
}
