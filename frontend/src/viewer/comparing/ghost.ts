// Another version, drawn through the shown one.

import * as three from "three";
import { assemble, explode, type Assembly, type StagedFile } from "../assembly";
import { Detail } from "../detail";
import { Drawing } from "../drawing";
import type { Setting } from "../model";
import { PartTable } from "../part-table";
import { shade } from "../shading";

/** Before the model's own edges, which then cover those that the versions share. */
const ORDER = -1;

/** Its surfaces show only where they stand out of the shown model; its edges show everywhere, faintly inside. */
function materialsOf(table: PartTable, { palette, clippingPlanes }: Setting) {
  const shared = { transparent: true, depthWrite: false, clippingPlanes };
  const behindEqual = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 64 };
  const bothSides = { side: three.DoubleSide, forceSinglePass: true };
  const surface = new three.MeshBasicMaterial({ ...shared, ...behindEqual, ...bothSides, opacity: 0.45 });
  const edges = [
    new three.LineBasicMaterial(shared),
    new three.LineBasicMaterial({ ...shared, opacity: 0.4, depthFunc: three.GreaterDepth }),
  ];
  for (const edge of edges) edge.defines = { EDGES: true };
  for (const material of [surface, ...edges]) shade(material, table.uniforms).color = palette.other;
  return { surface, edges };
}

/** It is thinned as a model is, to a budget of its own. Whoever makes one disposes of it. */
export class Ghost {
  readonly root = new three.Group();

  static async create(files: StagedFile[], setting: Setting, abort: AbortSignal): Promise<Ghost> {
    const assembly = assemble(files);
    const table = new PartTable(assembly);
    const { surface, edges } = materialsOf(table, setting);
    const detail = await Detail.create(
      assembly,
      (drawn) => Drawing.ofPlainSurfaces(drawn, surface, ORDER),
      setting.budget,
      abort,
    );
    return new Ghost(assembly, detail, table, Drawing.ofEdges(assembly, edges, ORDER), [surface, ...edges]);
  }

  private constructor(
    private readonly assembly: Assembly,
    readonly detail: Detail,
    private readonly table: PartTable,
    private readonly edges: Drawing,
    private readonly materials: three.Material[],
  ) {
    this.root.add(detail.root, edges);
  }

  explode(explosion: number): void {
    explode(this.assembly, explosion);
    this.table.write({ selected: new Set() });
    this.detail.disturb();
  }

  seenFrom(eye: three.Vector3): void {
    this.root.position.copy(eye);
    this.table.setEye(eye);
  }

  dispose(): void {
    this.root.removeFromParent();
    this.edges.free();
    for (const resource of [this.detail, this.table, ...this.materials]) resource.dispose();
  }
}
