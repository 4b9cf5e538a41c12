import { Group, type Box3, type Matrix4, type Plane, type Vector3 } from "three";
import { assemble, boxAround, explode, type Assembly, type StagedFile } from "./assembly";
import { Detail, type Budget } from "./detail";
import { Drawing } from "./drawing";
import { growTrees } from "./forest";
import { Materials, type Shading } from "./materials";
import type { Palette } from "./palette";
import { PartTable, type Emphasis } from "./part-table";
import { decodePictures } from "./textures";
import type { Drawn } from "./thinning";

const SETTLING_MS = 1_000;

/** What a model takes from the viewer that will draw it. */
export interface Setting {
  palette: Palette;
  clippingPlanes: Plane[];
  budget: Budget;
}

/** Lists are by part id. */
export interface Arrangement {
  visible: readonly boolean[];
  ghosts: readonly boolean[];
  explosion: number;
}

/** A version as it is drawn. Whoever makes one disposes of it. */
export class Model {
  readonly root = new Group();
  /** Around all parts, where they are shown now. */
  readonly box: Box3;
  /** The same before any explosion. */
  readonly assembledBox: Box3;
  /** Work that can wait does so until this, which leaves a large model's first frame and first click the processor. */
  readonly settled: Promise<void>;
  /** Settles when rays have become cheap enough to cast many of them. */
  readonly treesGrown: Promise<void>;
  private readonly edges: Drawing;
  private readonly life = new AbortController();
  private explosion = 0;

  static async create(files: StagedFile[], setting: Setting, abort: AbortSignal): Promise<Model> {
    const pictures = await Promise.all(
      files.map(async ({ display }) => [display, await decodePictures(display)] as const),
    );
    const assembly = assemble(files);
    const table = new PartTable(assembly);
    const materials = new Materials(table, setting.palette, setting.clippingPlanes, new Map(pictures));
    try {
      const draw = (surfaces: Drawn[]) => Drawing.ofSurfaces(surfaces, materials);
      return new Model(assembly, await Detail.create(assembly, draw, setting.budget, abort), table, materials);
    } catch (error) {
      materials.dispose();
      throw error;
    }
  }

  private constructor(
    readonly assembly: Assembly,
    readonly detail: Detail,
    private readonly table: PartTable,
    private readonly materials: Materials,
  ) {
    this.box = boxAround(assembly);
    this.assembledBox = this.box.clone();
    this.edges = Drawing.ofEdges(assembly, [materials.edge]);
    this.root.add(detail.root, this.edges);
    this.settled = detail.coarse ? new Promise((resolve) => setTimeout(resolve, SETTLING_MS)) : Promise.resolve();
    this.treesGrown = this.settled.then(() => growTrees(assembly, this.life.signal));
  }

  /** From the first file's frame, which views and sections are given in, to the stage. */
  get frame(): Matrix4 {
    return this.assembly[0]!.stand;
  }

  /** Around the parts that are shown, or all of them when none is. */
  get visibleBox(): Box3 {
    const box = boxAround(this.assembly.filter((part) => part.visible));
    return box.isEmpty() ? this.box.clone() : box;
  }

  /** Follow it with `style`, which tells the GPU. */
  arrange({ visible, ghosts, explosion }: Arrangement): void {
    let moved = explosion !== this.explosion;
    if (moved) {
      explode(this.assembly, (this.explosion = explosion));
      this.box.copy(boxAround(this.assembly));
    }
    for (const part of this.assembly) {
      const shown = visible[part.id] ?? true;
      moved ||= shown !== part.visible;
      part.visible = shown;
      part.ghost = ghosts[part.id] ?? false;
    }
    if (moved) this.detail.disturb();
  }

  style(shading: Shading, emphasis: Emphasis): void {
    this.table.write(emphasis);
    this.materials.shadeAs(
      shading,
      this.assembly.some((part) => part.ghost && part.visible),
    );
  }

  /** Vertices leave the shader relative to the eye, so the root goes with it. */
  seenFrom(eye: Vector3): void {
    this.root.position.copy(eye);
    this.table.setEye(eye);
  }

  dispose(): void {
    this.life.abort();
    this.root.removeFromParent();
    this.edges.free();
    for (const resource of [this.detail, this.materials, this.table]) resource.dispose();
  }
}
