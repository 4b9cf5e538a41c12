import { DoubleSide, GreaterDepth, MeshBasicMaterial, type Color, type Material, type Plane } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";

/** Each is drawn once for every material in its list: where it is seen, and faintly where it is behind something. */
export interface Ink {
  fill: Material[];
  line: LineMaterial[];
  /** For a sketch, which may lie on the section plane or beyond it. */
  uncutLine: LineMaterial[];
}

const PLACED = "vec4 end = modelViewMatrix * vec4( instanceEnd, 1.0 );";

// A wide line lying on a surface would be half buried in it, so its ends move a few pixels towards the eye.
const LIFTED = `${PLACED}
  bool parallel = projectionMatrix[2][3] == 0.0;
  float lift = 8.0 / (projectionMatrix[1][1] * resolution.y);
  start.xyz += parallel ? vec3(0.0, 0.0, lift) : -lift * start.xyz;
  end.xyz += parallel ? vec3(0.0, 0.0, lift) : -lift * end.xyz;`;

const BEHIND = { depthFunc: GreaterDepth };

/** The materials hold `color` itself, so they follow the theme. */
export function createInk(color: Color, clippingPlanes: Plane[], opacity: number, showsThrough: boolean): Ink {
  const common = { transparent: true, depthWrite: false, side: DoubleSide };
  const offset = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };
  const fill = (options: object) =>
    Object.assign(new MeshBasicMaterial({ ...common, ...offset, clippingPlanes, ...options }), {
      color,
      forceSinglePass: true,
    });
  const lines = (planes: Plane[]) =>
    [{ linewidth: showsThrough ? 3 : 2.5 }, { linewidth: 1.5, opacity: 0.3, ...BEHIND }].map((options) => {
      const material = new LineMaterial({ ...common, clippingPlanes: planes, ...options });
      return Object.assign(material, { color, vertexShader: material.vertexShader.replace(PLACED, LIFTED) });
    });
  return {
    fill: [fill({ opacity }), ...(showsThrough ? [fill({ opacity: 0.1, ...BEHIND })] : [])],
    line: lines(clippingPlanes),
    uncutLine: lines([]),
  };
}
