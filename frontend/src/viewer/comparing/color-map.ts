// Paints a map on the model. Each pixel looks its own cell up, so a large triangle needs no more vertices.

import * as three from "three";
import type { Copy } from "../clustering";
import type { Detail } from "../detail";
import type { Drawn } from "../thinning";
import { Coat } from "./coat";
import { INSIDE, type Cells, type SurfaceMap } from "./map-file";
import { Skin } from "./skin";

const WIDTH = 4096;
/** Stands for NaN in the texture, which not every GPU can test for. */
const NONE = 3e38;

const VERTEX = /* glsl */ `
  #include <clipping_planes_pars_vertex>
  attribute uvec2 cells;
  flat varying uvec2 vCells;
  varying vec2 vWeights;
  varying vec3 vSeen;

  void main() {
    vCells = cells;
    vWeights = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2);
    vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
    vSeen = mvPosition.xyz;
    gl_Position = projectionMatrix * mvPosition;
    #include <clipping_planes_vertex>
  }
`;

const FRAGMENT = /* glsl */ `
  #include <clipping_planes_pars_fragment>
  uniform highp sampler2D values;
  uniform float edges[EDGES];
  uniform vec3 colors[EDGES + 1];
  flat varying uvec2 vCells;
  varying vec2 vWeights;
  varying vec3 vSeen;

  void main() {
    vec3 normal = normalize(cross(normalize(dFdx(vSeen)), normalize(dFdy(vSeen))));
    #include <clipping_planes_fragment>
    int count = int(vCells.y);
    vec2 weights = max(vWeights, 0.0);
    vec2 spot = weights / max(weights.x + weights.y, 1.0) * float(count) * ${INSIDE};
    ivec2 whole = ivec2(spot);
    int upper = int(fract(spot.x) + fract(spot.y) > 1.0);
    int cell = int(vCells.x) + whole.y * (2 * count - whole.y) + 2 * whole.x + upper;
    float value = texelFetch(values, ivec2(cell % ${WIDTH}, cell / ${WIDTH}), 0).r;
    if (count == 0 || value > ${NONE / 2}) discard;
    vec3 color = colors[0];
    for (int edge = 0; edge < EDGES; edge++) if (value >= edges[edge]) color = colors[edge + 1];
    // Little shading, so that a colour can still be found in the legend.
    gl_FragColor = vec4(color * (0.6 + 0.4 * abs(dot(normal, normalize(vec3(-0.3, 0.5, 0.8))))), 1.0);
    #include <colorspace_fragment>
  }
`;

function textureOf(values: Float32Array): three.DataTexture {
  const height = Math.max(Math.ceil(values.length / WIDTH), 1);
  const texels = new Float32Array(WIDTH * height);
  values.forEach((value, index) => (texels[index] = Number.isNaN(value) ? NONE : value));
  const texture = new three.DataTexture(texels, WIDTH, height, three.RedFormat, three.FloatType);
  texture.needsUpdate = true;
  return texture;
}

function geometryOf(copy: Copy, { starts, divisions }: Cells): three.BufferGeometry {
  const corners = copy.indices.length;
  const positions = new Float32Array(corners * 3);
  const cells = new Uint32Array(corners * 2);
  for (let corner = 0; corner < corners; corner++) {
    const vertex = copy.indices[corner]! * 3;
    for (let axis = 0; axis < 3; axis++) positions[corner * 3 + axis] = copy.positions[vertex + axis]!;
    const face = copy.faceOf(Math.floor(corner / 3));
    cells[corner * 2] = starts[face]!;
    cells[corner * 2 + 1] = divisions[face]!;
  }
  const geometry = new three.BufferGeometry();
  geometry.setAttribute("position", new three.BufferAttribute(positions, 3));
  return geometry.setAttribute("cells", new three.BufferAttribute(cells, 2));
}

function layerOf(surfaces: Drawn[], map: SurfaceMap, material: three.Material): Skin {
  const layer = new Skin();
  const geometries = new Map<Cells, Map<Copy, three.BufferGeometry>>();
  for (const { part, vertices } of surfaces) {
    const cells = map.parts.get(part.id);
    if (!cells) continue;
    const byCopy = geometries.get(cells) ?? new Map<Copy, three.BufferGeometry>();
    const geometry = byCopy.get(vertices) ?? layer.own(geometryOf(vertices, cells));
    geometries.set(cells, byCopy.set(vertices, geometry));
    layer.wear(part, new three.Mesh(geometry, material), 1);
  }
  return layer;
}

export function paintMap(
  detail: Detail,
  map: SurfaceMap,
  { edges, colors }: { edges: number[]; colors: string[] },
  clippingPlanes: three.Plane[],
): Coat {
  const texture = textureOf(map.values);
  const material = new three.ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    defines: { EDGES: edges.length },
    uniforms: {
      values: { value: texture },
      edges: { value: edges },
      colors: { value: colors.map((color) => new three.Color(color)) },
    },
    side: three.DoubleSide,
    clipping: true,
    clippingPlanes,
    // It lies just before the surface and leaves the depth alone, so that the model's edges are drawn over it.
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: 0,
    polygonOffsetUnits: -8,
  });
  const coat = new Coat(detail, (surfaces) => layerOf(surfaces, map, material));
  for (const resource of [texture, material]) coat.own(resource);
  return coat;
}
