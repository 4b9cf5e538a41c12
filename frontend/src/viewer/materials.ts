import * as three from "three";
import type { Material, Texture } from "../api/messages";
import type { PlacedPart } from "./assembly";
import type { Display, Piece } from "./display";
import type { Palette } from "./palette";
import type { PartTable } from "./part-table";
import { shade } from "./shading";
import { createTexture, type Pictures } from "./textures";

/** How a piece is drawn. The base colour is apart from the material, so that parts of any colour share a batch. */
export interface Look {
  material: three.Material;
  /** sRGB and alpha, from 0 to 255. */
  tint: number[];
}

export type Shading = "shaded" | "edges" | "wireframe" | "xray";

const SEE_THROUGH = { transparent: true, depthWrite: false };
const WHITE = [1, 1, 1, 1];
/** About as dark as real black plastic. Anything darker shows no shape, and sinks into the dark stage. */
const DARKEST = 0.28;

// Open and inside-out surfaces are there to be reviewed too. The offset lets edges win over their own faces.
const SURFACE = {
  side: three.DoubleSide,
  forceSinglePass: true,
  polygonOffset: true,
  polygonOffsetFactor: 1,
  polygonOffsetUnits: 1,
};

function tintOf(source: Material | undefined): number[] {
  const color = source?.color ?? WHITE;
  const glows = source?.unlit || source?.emissive?.some(Boolean);
  const lift = glows ? 0 : Math.max(0, DARKEST - Math.max(...color.slice(0, 3)));
  return color.map((channel, index) => Math.round(255 * (index < 3 ? channel + lift : channel)));
}

/** Makes each distinct material of a model once, and frees them together. */
export class Materials {
  readonly edge = new three.LineBasicMaterial({ ...SEE_THROUGH, opacity: 0.85 });
  readonly ghost = new three.MeshLambertMaterial({ ...SURFACE, ...SEE_THROUGH, opacity: 0.16, flatShading: true });
  readonly wire = new three.MeshBasicMaterial({ ...SEE_THROUGH, opacity: 0.3, wireframe: true });
  private readonly uniforms;
  private readonly looks = new Map<Piece, Map<string, Look>>();
  private solid = true;
  private readonly surfaces = new Map<string, three.Material>();
  private readonly textures: three.Texture[] = [];

  constructor(
    table: PartTable,
    private readonly palette: Palette,
    private readonly clippingPlanes: three.Plane[],
    private readonly pictures: Map<Display, Pictures>,
  ) {
    this.uniforms = { ...table.uniforms, selectionColor: { value: palette.selection }, seeThrough: { value: false } };
    this.ghost.color = this.wire.color = palette.outline;
    this.adopt(this.edge, { EDGES: true });
    this.adopt(this.ghost, { GHOSTS: true });
    this.adopt(this.wire, { WIRES: true });
    this.shadeAs("edges", false);
  }

  shadeAs(shading: Shading, anyGhost: boolean): void {
    this.solid = shading === "shaded" || shading === "edges";
    for (const material of this.surfaces.values()) material.visible = this.solid;
    this.uniforms.seeThrough.value = shading === "xray";
    this.ghost.visible = shading === "xray" || (this.solid && anyGhost);
    this.wire.visible = shading === "wireframe";
    this.edge.visible = shading !== "shaded";
    // With no surface behind them, dark lines would be lost on a dark stage.
    this.edge.color = this.solid ? this.palette.edge : this.palette.text;
    this.edge.opacity = this.solid ? 0.85 : 0.55;
  }

  lookOf(part: PlacedPart, piece: Piece): Look {
    const known = this.looks.get(piece) ?? new Map<string, Look>();
    const key = part.helper ? "helper" : String(part.material);
    const look = known.get(key) ?? this.findLook(part, piece);
    this.looks.set(piece, known.set(key, look));
    return look;
  }

  private adopt(material: three.Material, defines: Record<string, boolean>): void {
    material.defines = { ...material.defines, ...defines };
    material.clippingPlanes = this.clippingPlanes;
    shade(material, this.uniforms);
  }

  private findLook(part: PlacedPart, piece: Piece): Look {
    const source = part.helper ? undefined : part.display.manifest.materials[piece.material ?? part.material ?? -1];
    const pictures = this.pictures.get(part.display) ?? [];
    const key = JSON.stringify(
      [part.helper, source, [piece.normals, piece.colors, piece.uvs, piece.secondUvs].map(Boolean)],
      (field, value: unknown) => {
        if (field === "image") return pictures[value as number]?.uuid;
        return field === "name" || field === "color" ? undefined : value;
      },
    );
    let material = this.surfaces.get(key);
    if (!material) {
      material = source ? this.fromFile(source, piece, pictures) : this.plain(part, piece);
      material.visible = this.solid;
      this.adopt(material, { PAINTED: Boolean(piece.colors) && !part.helper });
      this.surfaces.set(key, material);
    }
    return { material, tint: tintOf(source) };
  }

  private plain(part: PlacedPart, piece: Piece): three.Material {
    // A matte surface needs none of the physical shader, which takes far longer to compile and to run in software.
    const material = new three.MeshLambertMaterial({ ...SURFACE, flatShading: !piece.normals });
    if (part.helper) {
      material.setValues({ ...SEE_THROUGH, opacity: 0.25 });
      material.color = this.palette.ghost;
    } else if (!piece.colors) {
      material.color = this.palette.matte;
    }
    return material;
  }

  private fromFile(source: Material, piece: Piece, pictures: Pictures): three.Material {
    const map = (use: Texture | null | undefined, isColor = false) => {
      const picture = use && (use.uv_set ? piece.secondUvs : piece.uvs) && pictures[use.image];
      if (!picture) return null;
      const texture = createTexture(use, picture, isColor);
      this.textures.push(texture);
      return texture;
    };
    const common = {
      ...SURFACE,
      map: map(source.color_texture, true),
      transparent: source.alpha_mode === "blend",
      depthWrite: source.alpha_mode !== "blend",
      alphaTest: source.alpha_mode === "mask" ? (source.alpha_cutoff ?? 0.5) : 0,
    };
    if (source.unlit) return new three.MeshBasicMaterial(common);

    const metallicRoughness = map(source.metallic_roughness_texture);
    const normalScale = source.normal_scale ?? 1;
    return new three.MeshStandardMaterial({
      ...common,
      flatShading: !piece.normals,
      metalness: source.metallic ?? 0,
      roughness: source.roughness ?? 0.7,
      metalnessMap: metallicRoughness,
      roughnessMap: metallicRoughness,
      normalMap: map(source.normal_texture),
      // Tangents are derived from the texture coordinates, whose v runs down the image.
      normalScale: new three.Vector2(normalScale, -normalScale),
      aoMap: map(source.occlusion_texture),
      emissive: new three.Color().setRGB(...(source.emissive ?? [0, 0, 0]), three.SRGBColorSpace),
      emissiveIntensity: source.emissive_strength ?? 1,
      emissiveMap: map(source.emissive_texture, true),
    });
  }

  dispose(): void {
    for (const resource of [this.edge, this.ghost, this.wire, ...this.surfaces.values(), ...this.textures])
      resource.dispose();
    for (const picture of [...this.pictures.values()].flat()) picture?.data.close();
  }
}
