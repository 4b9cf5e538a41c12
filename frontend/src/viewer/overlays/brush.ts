// Paints what is seen within a circle on the screen. Triangles are found by the circle's frustum rather than by rays
// through its pixels, which would miss those smaller than a pixel. A large one is cut into cells of a few pixels.

import { Box3, Frustum, Matrix4, Triangle, Vector3, Vector4 } from "three";
import type { Patch, Spot } from "../../api/pointing";
import type { PlacedPart } from "../assembly";
import type { Piece } from "../display";
import type { Pixel } from "../view";
import type { Viewer } from "../viewer";
import { cellAt, centreOf, rowLength } from "./cells";
import { cornersOf, pointIn, readTriangle } from "./faces";
import { MOST_DIVISIONS, Paint } from "./paint";

const CELL_PIXELS = 3;
/** A sliver's cells are slivers too, so fine divisions would make very many of them under the brush. */
const SLIVER_DIVISIONS = 128;
const SLIVER_RATIO = 40;

type Stencil = (pixel: Pixel) => boolean;

function eachTriangleIn(piece: Piece, frustum: Frustum, visit: (corners: Triangle, triangle: number) => void): void {
  const box = new Box3();
  const offer = (corners: Triangle, triangle: number) => {
    box.makeEmpty().expandByPoint(corners.a).expandByPoint(corners.b).expandByPoint(corners.c);
    if (frustum.intersectsBox(box)) visit(corners, triangle);
  };
  if (piece.tree) {
    piece.tree.shapecast({ intersectsBounds: (bounds) => frustum.intersectsBox(bounds), intersectsTriangle: offer });
    return;
  }
  const corners = new Triangle();
  for (let triangle = 0; triangle < piece.indices.length / 3; triangle++) {
    offer(readTriangle(piece, triangle, corners), triangle);
  }
}

/** The cells whose centres lie in the unit circle, given a triangle's corners in the brush's clip space. */
function eachCellInCircle([a, b, c]: Vector4[], divisions: number, visit: (cell: number) => void): void {
  const down = b!.clone().sub(a!).divideScalar(divisions);
  const step = c!.clone().sub(a!).divideScalar(divisions);
  const start = new Vector4();
  for (let row = 0; row < divisions; row++) {
    for (const upper of [0, 1]) {
      const inset = (1 + upper) / 3;
      const { x, y, w } = start
        .copy(a!)
        .addScaledVector(down, row + inset)
        .addScaledVector(step, inset);
      // Along the row, x² + y² - w² is a parabola, so its lowest point tells whether the row meets the circle.
      const curve = step.x ** 2 + step.y ** 2 - step.w ** 2;
      const slope = x * step.x + y * step.y - w * step.w;
      const level = x * x + y * y - w * w;
      const half = Math.sqrt(slope ** 2 - curve * level) / curve;
      const [first, last] = curve > 0 ? [Math.ceil(-slope / curve - half), -slope / curve + half] : [0, divisions];
      for (let column = Math.max(first, 0); column <= last; column++) {
        if (2 * column + upper >= rowLength(divisions, row)) break;
        const inside = (curve * column + 2 * slope) * column + level <= 0 && w + column * step.w > 0;
        if (inside) visit(2 * (row * divisions + column) + upper);
      }
    }
  }
}

/** One stroke, during which the camera stands still. */
export class Brush {
  private readonly paints = new Map<number, Paint>();
  private readonly parts: PlacedPart[];
  /** Whether a triangle is seen, by triangle and by a square of two pixels. */
  private readonly seen = new Map<string, boolean>();

  constructor(
    private readonly viewer: Viewer,
    { stand }: PlacedPart,
    coverage: Patch[],
  ) {
    this.parts = viewer.model!.assembly.filter(
      (part) => part.stand === stand && part.visible && !part.ghost && !part.helper,
    );
    for (const patch of coverage) this.paints.set(patch.part_id, new Paint(patch.part_id, patch));
  }

  coverage(): Patch[] {
    return [...this.paints.values()].flatMap((paint) => paint.patch() ?? []);
  }

  covers({ part_id, face, barycentric: [, second, third] = [1, 0, 0] }: Spot): boolean {
    const grid = face === undefined ? undefined : this.paints.get(part_id)?.grid(face, 1);
    return Boolean(grid?.flags[cellAt(grid.divisions, second, third)]);
  }

  /** A `stencil` lets it through only at some pixels. */
  dab({ x, y }: Pixel, radius: number, erase: boolean, stencil?: Stencil): void {
    const { camera, width, height } = this.viewer.view;
    const stageToBrush = new Matrix4()
      .makeScale(width / 2 / radius, height / 2 / radius, 1)
      .setPosition((width / 2 - x) / radius, (y - height / 2) / radius, 0)
      .multiply(camera.projectionMatrix)
      .multiply(camera.matrixWorldInverse);
    const reach = new Frustum().setFromProjectionMatrix(stageToBrush);
    for (const part of this.parts.filter(({ box }) => reach.intersectsBox(box))) {
      const paint = this.paints.get(part.id) ?? new Paint(part.id);
      this.paints.set(part.id, paint);
      const toBrush = stageToBrush.clone().multiply(part.shapeToStage);
      for (const piece of part.shape.pieces) {
        eachTriangleIn(piece, new Frustum().setFromProjectionMatrix(toBrush), (corners, triangle) => {
          const face = piece.faceOf(triangle);
          if (!paint.isAll(face, erase ? 0 : 1))
            this.paintFace(part, paint, face, corners, toBrush, erase ? 0 : 1, stencil);
        });
      }
    }
  }

  private paintFace(
    part: PlacedPart,
    paint: Paint,
    face: number,
    corners: Triangle,
    toBrush: Matrix4,
    flag: number,
    stencil?: Stencil,
  ) {
    const { a, b, c } = corners;
    const staged = new Triangle(...[a, b, c].map((corner) => corner.clone().applyMatrix4(part.shapeToStage)));
    const grid = paint.grid(face, this.divisionsFor(staged));
    const clipped = [a, b, c].map((corner) => new Vector4(corner.x, corner.y, corner.z).applyMatrix4(toBrush));
    let changes = 0;
    eachCellInCircle(clipped, grid.divisions, (cell) => {
      if (
        grid.flags[cell] === flag ||
        !this.reaches(part, face, pointIn(staged, ...centreOf(grid.divisions, cell)), stencil)
      )
        return;
      grid.flags[cell] = flag;
      changes++;
    });
    if (changes) paint.keep(face, grid);
  }

  private divisionsFor(staged: Triangle): number {
    const { a, b, c } = staged;
    const longest = Math.max(a.distanceTo(b), b.distanceTo(c), c.distanceTo(a));
    const nearest = staged.closestPointToPoint(this.viewer.view.camera.position, new Vector3());
    const wanted = longest / (CELL_PIXELS * Math.abs(this.viewer.view.pixelSize(nearest)));
    const most = longest ** 2 > SLIVER_RATIO * staged.getArea() ? SLIVER_DIVISIONS : MOST_DIVISIONS;
    return Math.min(2 ** Math.max(Math.ceil(Math.log2(wanted)), 0) || 1, most);
  }

  private reaches(part: PlacedPart, face: number, point: Vector3, stencil?: Stencil): boolean {
    const pixel = this.viewer.view.pixelOf(point);
    if (!pixel || stencil?.(pixel) === false) return false;
    const key = `${part.id} ${face} ${pixel.x >> 1} ${pixel.y >> 1}`;
    let seen = this.seen.get(key);
    if (seen === undefined) {
      const place = this.viewer.cast(this.viewer.view.rayTo(point))?.place;
      seen = place?.part_id === part.id && place.face === face;
      this.seen.set(key, seen);
    }
    return seen;
  }

  /** The spot itself while it is painted, and otherwise one that is. */
  paintedSpot(spot: Spot): Spot {
    const [patch] = this.coverage();
    if (!patch || this.covers(spot)) return spot;
    const cells = patch.runs?.length ? undefined : patch.partial?.[0];
    const runs = cells?.runs ?? patch.runs!;
    const run = 2 * Math.floor(runs.length / 4);
    const middle = runs[run]! + (runs[run + 1]! >> 1);
    const [face, [u, v]] = cells ? [cells.face, centreOf(cells.divisions, middle)] : [middle, [1 / 3, 1 / 3] as const];
    const part = this.viewer.model!.assembly[patch.part_id]!;
    const point = pointIn(cornersOf(part.shape, face)!, u, v).applyMatrix4(part.shapeToFile).toArray();
    return { part_id: part.id, face, barycentric: [1 - u - v, u, v], point };
  }
}
