import { Group, LineSegments, Mesh, Sphere, type BufferGeometry, type Material } from "three";
import type { Assembly } from "./assembly";
import { batch, drawnVertices, type Use, type Vertices } from "./batches";
import type { Materials } from "./materials";
import type { Drawn } from "./thinning";

/** Before the caps of a section, which come before any overlay. */
const SURFACE_ORDER = -2;
const UNTINTED = [255, 255, 255, 255];

function addUse(uses: Map<Vertices, Use>, vertices: Vertices, placement: Use["placements"][number]): void {
  const use = uses.get(vertices) ?? { vertices, placements: [] };
  use.placements.push(placement);
  uses.set(vertices, use);
}

/** Draw calls, with the buffers behind them. Whoever makes one disposes of it. */
export class Drawing extends Group {
  private readonly geometries = new Set<BufferGeometry>();

  private constructor(readonly surfaces: Drawn[] = []) {
    super();
  }

  static ofSurfaces(drawn: Drawn[], materials: Materials): Drawing {
    const grouped = new Map<Material, Map<Vertices, Use>>();
    for (const { part, piece, vertices } of drawn) {
      const { material, tint } = materials.lookOf(part, piece);
      const uses = grouped.get(material) ?? new Map<Vertices, Use>();
      addUse(uses, vertices, { partId: part.id, tint });
      grouped.set(material, uses);
    }
    const drawing = new Drawing(drawn);
    const total = drawnVertices([...grouped.values()].flatMap((uses) => [...uses.values()]));
    for (const [material, uses] of grouped) {
      for (const geometry of batch([...uses.values()], total)) {
        drawing.include(new Mesh(geometry, material)).renderOrder = material.transparent ? 0 : SURFACE_ORDER;
        drawing.include(new Mesh(geometry, materials.ghost));
        drawing.include(new Mesh(geometry, materials.wire));
      }
    }
    return drawing;
  }

  /** In one material, whatever the parts' own looks. */
  static ofPlainSurfaces(drawn: Drawn[], material: Material, order: number): Drawing {
    const uses = new Map<Vertices, Use>();
    for (const { part, vertices } of drawn) addUse(uses, vertices, { partId: part.id, tint: UNTINTED });
    const bare = [...uses].map(([{ positions, indices }, use]) => ({ ...use, vertices: { positions, indices } }));
    const drawing = new Drawing(drawn);
    for (const geometry of batch(bare, drawnVertices(bare))) {
      drawing.include(new Mesh(geometry, material)).renderOrder = order;
    }
    return drawing;
  }

  /** Once in each of the materials. */
  static ofEdges(assembly: Assembly, materials: Material[], order = 0): Drawing {
    const lines = new Map<Float32Array, Vertices>();
    const uses = new Map<Vertices, Use>();
    for (const { id, shape } of assembly) {
      if (!shape.edges) continue;
      if (!lines.has(shape.edges)) lines.set(shape.edges, { positions: shape.edges });
      addUse(uses, lines.get(shape.edges)!, { partId: id });
    }
    const drawing = new Drawing();
    for (const geometry of batch([...uses.values()], drawnVertices([...uses.values()]))) {
      for (const material of materials) drawing.include(new LineSegments(geometry, material)).renderOrder = order;
    }
    return drawing;
  }

  private include(object: Mesh | LineSegments): Mesh | LineSegments {
    // The shader places the vertices, so bounds that three.js would compute for culling and sorting mean nothing.
    object.frustumCulled = false;
    object.geometry.boundingSphere = new Sphere();
    this.geometries.add(object.geometry);
    this.add(object);
    return object;
  }

  free(): void {
    this.removeFromParent();
    for (const geometry of this.geometries) geometry.dispose();
  }
}
