import {
  Group,
  LineSegments,
  Mesh,
  Sphere,
  type Box3,
  type BufferGeometry,
  type Material,
  type Matrix4,
  type Vector3,
} from "three";
import { assemble, boxAround, explode, type Assembly, type StagedFile } from "./assembly";
import { batch, drawnVertices, type Use, type Vertices } from "./batches";
import { growTrees } from "./forest";
import { Materials } from "./materials";
import type { Palette } from "./palette";
import { PartTable } from "./part-table";
import { decodePictures } from "./textures";

function usesByMaterial(assembly: Assembly, materials: Materials): Map<Material, Use[]> {
  const grouped = new Map<Material, Map<object, Use>>();
  const add = (material: Material, key: object, vertices: Vertices, placement: Use["placements"][number]) => {
    const uses = grouped.get(material) ?? new Map<object, Use>();
    const use = uses.get(key) ?? { vertices, placements: [] };
    use.placements.push(placement);
    grouped.set(material, uses.set(key, use));
  };
  for (const part of assembly) {
    const { pieces, edges } = part.shape;
    for (const piece of pieces) {
      const { material, tint } = materials.lookOf(part, piece);
      add(material, piece, piece, { partId: part.id, tint });
    }
    if (edges) add(materials.edge, edges, { positions: edges }, { partId: part.id });
  }
  return new Map([...grouped].map(([material, uses]) => [material, [...uses.values()]]));
}

/** A version as it is drawn. Whoever makes one disposes of it. */
export class Model {
  readonly root = new Group();
  readonly box: Box3;
  /** Settles when rays have become cheap enough to cast many of them. */
  readonly treesGrown: Promise<void>;
  private readonly geometries: BufferGeometry[] = [];
  private readonly life = new AbortController();

  static async create(files: StagedFile[], palette: Palette): Promise<Model> {
    const pictures = await Promise.all(
      files.map(async ({ display }) => [display, await decodePictures(display)] as const),
    );
    const assembly = assemble(files);
    const table = new PartTable(assembly);
    return new Model(assembly, table, new Materials(table, palette, new Map(pictures)));
  }

  private constructor(
    readonly assembly: Assembly,
    private readonly table: PartTable,
    private readonly materials: Materials,
  ) {
    this.box = boxAround(assembly);
    const grouped = usesByMaterial(assembly, materials);
    const modelVertices = drawnVertices([...grouped.values()].flat());
    for (const [material, uses] of grouped) {
      for (const geometry of batch(uses, modelVertices)) {
        const object =
          material === materials.edge ? new LineSegments(geometry, material) : new Mesh(geometry, material);
        // The shader places the vertices, so bounds that three.js would compute for culling and sorting mean nothing.
        object.frustumCulled = false;
        geometry.boundingSphere = new Sphere();
        this.geometries.push(geometry);
        this.root.add(object);
      }
    }
    this.treesGrown = growTrees(assembly, this.life.signal);
  }

  /** From the first file's frame, which views and sections are given in, to the stage. */
  get frame(): Matrix4 {
    return this.assembly[0]!.stand;
  }

  showParts(isVisible: (partId: number) => boolean, selected: ReadonlySet<number>, explosion: number): void {
    explode(this.assembly, explosion);
    this.box.copy(boxAround(this.assembly));
    for (const part of this.assembly) part.visible = isVisible(part.id);
    this.table.write(selected);
  }

  showEdges(visible: boolean): void {
    this.materials.edge.visible = visible;
  }

  /** Vertices leave the shader relative to the eye, so the root goes with it. */
  seenFrom(eye: Vector3): void {
    this.root.position.copy(eye);
    this.table.setEye(eye);
  }

  dispose(): void {
    this.life.abort();
    this.root.removeFromParent();
    for (const resource of [...this.geometries, this.materials, this.table]) resource.dispose();
  }
}
