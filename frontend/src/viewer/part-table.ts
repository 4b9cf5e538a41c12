// Each part's placement and state, in a texture that the vertex shader reads. Thousands of parts can then share a
// draw call, and hiding or moving one touches no geometry.

import { DataTexture, FloatType, RGBAFormat, Vector3, type Box3, type Color } from "three";
import type { Assembly } from "./assembly";

const TEXELS_PER_PART = 5;
const WIDTH = 256 * TEXELS_PER_PART;

export interface Emphasis {
  selected: ReadonlySet<number>;
  /** A colour in place of a part's own. */
  colorOf?: (partId: number) => Color | undefined;
}

/**
 * Three texels hold the matrix's columns and the translation as float32; the fourth holds what that rounding lost, and
 * the part's size: 0 when it is hidden, and negative when it is selected. The eye is split likewise and subtracted
 * first, so a part 5,000,000 units away is drawn without jitter. The fifth holds a colour, then 1 if that is used
 * plus 2 for a ghost.
 */
export const PART_TABLE_GLSL = /* glsl */ `
  uniform highp sampler2D partTable;
  uniform vec3 eyeHigh;
  uniform vec3 eyeLow;
  attribute float partId;

  struct Part { mat3 basis; vec3 fromEye; float size; bool hidden; bool selected; vec4 color; bool ghost; };

  Part readPart() {
    int first = int(partId + 0.5) * ${TEXELS_PER_PART};
    ivec2 texel = ivec2(first % ${WIDTH}, first / ${WIDTH});
    vec4 x = texelFetch(partTable, texel, 0);
    vec4 y = texelFetch(partTable, texel + ivec2(1, 0), 0);
    vec4 z = texelFetch(partTable, texel + ivec2(2, 0), 0);
    vec4 rest = texelFetch(partTable, texel + ivec2(3, 0), 0);
    vec4 look = texelFetch(partTable, texel + ivec2(4, 0), 0);
    vec4 color = vec4(look.rgb, mod(look.a, 2.0));
    vec3 fromEye = (vec3(x.w, y.w, z.w) - eyeHigh) + (rest.xyz - eyeLow);
    return Part(mat3(x.xyz, y.xyz, z.xyz), fromEye, abs(rest.w), rest.w == 0.0, rest.w < 0.0, color, look.a > 1.5);
  }
`;

/** A long, thin part counts by its width. Never 0. */
function apparentSize({ min, max }: Box3): number {
  const [x, y, z] = [max.x - min.x, max.y - min.y, max.z - min.z];
  const middle = x + y + z - Math.min(x, y, z) - Math.max(x, y, z);
  return Math.max(Math.min(Math.hypot(x, y, z), 4 * middle), 1e-30);
}

export class PartTable {
  private readonly values: Float32Array;
  readonly uniforms;

  constructor(private readonly assembly: Assembly) {
    const height = Math.ceil((assembly.length * TEXELS_PER_PART) / WIDTH);
    this.values = new Float32Array(WIDTH * height * 4);
    this.uniforms = {
      partTable: { value: new DataTexture(this.values, WIDTH, height, RGBAFormat, FloatType) },
      eyeHigh: { value: new Vector3() },
      eyeLow: { value: new Vector3() },
    };
    this.write({ selected: new Set() });
  }

  write({ selected, colorOf }: Emphasis): void {
    for (const { id, shapeToStage, box, visible, ghost } of this.assembly) {
      const start = id * TEXELS_PER_PART * 4;
      this.values.set(shapeToStage.elements, start);
      for (let axis = 0; axis < 3; axis++) {
        const translation = shapeToStage.elements[12 + axis]!;
        this.values[start + axis * 4 + 3] = translation;
        this.values[start + 12 + axis] = translation - Math.fround(translation);
      }
      this.values[start + 15] = apparentSize(box) * (!visible ? 0 : selected.has(id) ? -1 : 1);
      const color = colorOf?.(id);
      color?.toArray(this.values, start + 16);
      this.values[start + 19] = (color ? 1 : 0) + (ghost ? 2 : 0);
    }
    this.uniforms.partTable.value.needsUpdate = true;
  }

  setEye(eye: Vector3): void {
    const high = this.uniforms.eyeHigh.value.set(Math.fround(eye.x), Math.fround(eye.y), Math.fround(eye.z));
    this.uniforms.eyeLow.value.subVectors(eye, high);
  }

  dispose(): void {
    this.uniforms.partTable.value.dispose();
  }
}
