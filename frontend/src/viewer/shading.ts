// Patches three.js's own shaders: parts come from the part table, and the light from a studio fixed to the camera.

import type { IUniform, Material } from "three";
import { PART_TABLE_GLSL } from "./part-table";

const VERTEX_HEAD = /* glsl */ `
  ${PART_TABLE_GLSL}
  attribute vec4 tint;
  attribute vec4 paint;
  varying vec4 vTint;
  varying vec4 vPartColor;
  varying float vSelected;
  uniform bool seeThrough;

  vec4 toLinear(vec4 srgb) {
    vec3 curved = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, srgb.rgb / 12.92, step(srgb.rgb, vec3(0.04045))), srgb.a);
  }

  void main() {
    Part part = readPart();
    vSelected = float(part.selected);
    vPartColor = part.color;
    #if defined(EDGES) || defined(GHOSTS) || defined(WIRES)
      vTint = vec4(1.0);
    #else
      vTint = toLinear(tint);
    #endif
    #ifdef PAINTED
      vTint *= toLinear(paint);
    #endif
`;

// The cofactor matrix follows shear and uneven scale, and turns a normal round with the winding of a mirrored part.
const PLACE_NORMAL = /* glsl */ `
  mat3 unit = part.basis / length(part.basis[0]);
  objectNormal = mat3(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1])) * objectNormal;
`;

// The edges of a part that is a few pixels across would paint it black, so they fade with its share of the view.
const FADE_AND_HIDE = /* glsl */ `
  #ifdef EDGES
    float share = part.size * projectionMatrix[1][1] / (2.0 * abs(gl_Position.w));
    vTint.a = smoothstep(0.0, 0.06, share) * (part.ghost ? 0.25 : 1.0);
  #elif defined(WIRES)
    vTint.a = part.ghost ? 0.25 : 1.0;
  #elif defined(GHOSTS)
    vTint.a = part.selected ? 3.5 : 1.0;
    part.hidden = part.hidden || !(part.ghost || seeThrough);
  #else
    part.hidden = part.hidden || part.ghost;
  #endif
  if (part.hidden) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
`;

const FRAGMENT_HEAD = /* glsl */ `
  uniform vec3 selectionColor;
  varying vec4 vTint;
  varying vec4 vPartColor;
  varying float vSelected;

  // What a surface sees in a direction in view space: a bright ceiling, a dim floor and a soft box by the camera.
  vec3 studio(vec3 direction) {
    float softBox = smoothstep(0.35, 1.0, dot(direction, normalize(vec3(-0.45, 0.6, 0.65))));
    return vec3(mix(0.22, 0.44, smoothstep(-0.8, 0.8, direction.y)) + 0.22 * softBox);
  }

  void main() {
`;

const TINT = /* glsl */ `
  diffuseColor *= vTint;
  #ifndef EDGES
    diffuseColor.rgb = mix(diffuseColor.rgb, vPartColor.rgb, vPartColor.a);
    diffuseColor.rgb = mix(diffuseColor.rgb, selectionColor, 0.94 * vSelected);
  #endif
`;

// Files have normals that oppose their winding, or have no length: light the side that is seen.
const FACE_THE_EYE = /* glsl */ `
  #ifndef FLAT_SHADED
    vec3 facing = cross(normalize(dFdx(vViewPosition)), normalize(dFdy(vViewPosition)));
    if (!(dot(normal, normal) > 0.5)) normal = normalize(facing);
    if (dot(normal, facing) < 0.0) normal = -normal;
    nonPerturbedNormal = normal;
  #endif
`;

// Metal has no diffuse colour, and would be black with nothing around it to reflect.
const STUDIO_LIGHT = /* glsl */ `
  irradiance += PI * studio(geometryNormal);
  #ifdef STANDARD
  vec3 mirrored = reflect(-geometryViewDir, geometryNormal);
  radiance += 1.4 * studio(normalize(mix(mirrored, geometryNormal, material.roughness * material.roughness)));
  #endif
`;

const after = (source: string, additions: Record<string, string>) =>
  Object.entries(additions).reduce(
    (patched, [chunk, code]) => patched.replace(`#include <${chunk}>`, `#include <${chunk}>\n${code}\n`),
    source,
  );

export function shade<Kind extends Material>(material: Kind, uniforms: Record<string, IUniform>): Kind {
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = after(shader.vertexShader.replace("void main() {", VERTEX_HEAD), {
      beginnormal_vertex: PLACE_NORMAL,
      begin_vertex: "transformed = part.basis * transformed + part.fromEye;",
      project_vertex: FADE_AND_HIDE,
    });
    shader.fragmentShader = after(shader.fragmentShader.replace("void main() {", FRAGMENT_HEAD), {
      color_fragment: TINT,
      normal_fragment_begin: FACE_THE_EYE,
      lights_fragment_maps: STUDIO_LIGHT,
    });
  };
  return material;
}
