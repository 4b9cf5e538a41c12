import * as three from "three";
import type { PlacedPart } from "./assembly";
import type { Model } from "./model";
import { partColor, type Palette } from "./palette";
import { headingOf, rotationOf } from "./pose";
import { covers, sliceOf, type Slice } from "./slicing";

/** The cut lies this share of the model's size inside the plane, so that a face in the plane does not flicker. */
const INSET = 2e-5;
const FRAME_MARGIN = 0.04;
const CAP_ORDER = -1;
const HATCH = "diffuseColor.rgb *= 1.0 - 0.22 * step(mod(gl_FragCoord.x - gl_FragCoord.y, 9.0), 1.0);";

/** The part's own colour, unless that is a grey, which would not tell one cap from the next. */
function capColor({ id, display, material, shape }: PlacedPart, byPart: boolean): three.Color {
  const [red = 0, green = 0, blue = 0] =
    display.manifest.materials[shape.pieces[0]?.material ?? material ?? -1]?.color ?? [];
  if (byPart || Math.max(red, green, blue) - Math.min(red, green, blue) < 0.2) return partColor(id);
  return new three.Color().setRGB(red, green, blue, three.SRGBColorSpace).lerp(new three.Color("white"), 0.08);
}

function setPoints(object: three.Mesh | three.Line, points: three.Vector2[]): void {
  object.geometry.dispose();
  object.geometry = new three.BufferGeometry().setFromPoints(points);
}

/** A section plane as it is seen: a cap on each part that it cuts, in one draw call, and a frame around them. */
export class Section {
  /** Its x and y lie in the plane. */
  readonly root = new three.Group();
  /** Where the model ends. Its normal points to what is cut away. */
  plane?: three.Plane;
  /** The middle of the frame's upper side, on the stage. */
  readonly grip = new three.Vector3();
  private readonly stageToPlane = new three.Matrix4();
  private slices: Slice[] = [];
  // Seen from the open side, nothing of the model is in front of a cap. Where parts overlap, the last one wins.
  private readonly caps = new three.Mesh(
    undefined as three.BufferGeometry | undefined,
    new three.MeshBasicMaterial({
      vertexColors: true,
      side: three.DoubleSide,
      depthFunc: three.AlwaysDepth,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
    }),
  );
  private readonly outlines = new three.LineSegments(undefined, new three.LineBasicMaterial());
  private readonly frame = new three.LineLoop(undefined, new three.LineBasicMaterial());

  constructor(private readonly palette: Palette) {
    this.caps.renderOrder = CAP_ORDER;
    this.caps.material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace("#include <color_fragment>", `$&\n${HATCH}`);
    };
    this.frame.material.color = palette.outline;
    this.root.add(this.caps, this.outlines, this.frame);
    this.root.visible = false;
  }

  update(model: Model | undefined, plane: three.Plane | undefined, byPart: boolean): void {
    this.root.visible = Boolean(model && plane);
    this.plane = undefined;
    this.slices = [];
    if (!model || !plane) return;

    const box = model.visibleBox;
    const size = box.min.distanceTo(box.max);
    const cut = (this.plane = new three.Plane(plane.normal, plane.constant + INSET * size));
    cut.projectPoint(box.getCenter(new three.Vector3()), this.root.position);
    this.root.quaternion.copy(rotationOf(headingOf(cut.normal)));
    this.root.updateMatrix();
    this.stageToPlane.copy(this.root.matrix).invert();

    const extent = ({ bounds }: Slice) => bounds.min.distanceTo(bounds.max);
    this.slices = model.assembly
      .filter((part) => part.visible && !part.helper && !part.ghost && cut.intersectsBox(part.box))
      .map((part) => sliceOf(part, this.stageToPlane))
      .filter(({ outline }) => outline.length)
      .sort((one, other) => extent(other) - extent(one));
    setPoints(
      this.outlines,
      this.slices.flatMap(({ outline }) => outline),
    );
    setPoints(
      this.caps,
      this.slices.flatMap(({ fill }) => fill),
    );
    const colors = this.slices.flatMap(({ part, fill }) => {
      const color = capColor(part, byPart).toArray();
      return fill.flatMap(() => color);
    });
    this.caps.geometry.setAttribute("color", new three.Float32BufferAttribute(colors, 3));

    const { min, max } = box.applyMatrix4(this.stageToPlane).expandByScalar(FRAME_MARGIN * size);
    const corner = (x: number, y: number) => new three.Vector2(x, y);
    setPoints(this.frame, [corner(min.x, min.y), corner(max.x, min.y), corner(max.x, max.y), corner(min.x, max.y)]);
    this.grip.set((min.x + max.x) / 2, max.y, 0).applyMatrix4(this.root.matrix);
  }

  seenAlong({ origin, direction }: three.Ray, parallel: boolean, solid: boolean): void {
    if (!this.plane) return;
    this.outlines.material.color = solid ? this.palette.edge : this.palette.text;
    this.caps.visible =
      solid && (parallel ? -direction.dot(this.plane.normal) : this.plane.distanceToPoint(origin)) > 0;
  }

  /** The part whose cap holds a point of the plane. */
  partAt(stagePoint: three.Vector3): PlacedPart | undefined {
    const point = new three.Vector2().copy(stagePoint.clone().applyMatrix4(this.stageToPlane));
    return this.slices.findLast((slice) => covers(slice, point))?.part;
  }
}
