import { Box3, DirectionalLight, Group, Scene, Vector3, WebGLRenderer, type Plane, type Ray } from "three";
import type { PlacedPart } from "./assembly";
import type { Ghost } from "./comparing/ghost";
import { budgetOf, type Budget, type Detail } from "./detail";
import type { Model } from "./model";
import { createPalette } from "./palette";
import { castCutRay, type Hit } from "./picking";
import type { PointerHandler } from "./pointer";
import { Section } from "./section";
import { View, type Pixel } from "./view";

/** Directions are in view space: a key light over the left shoulder, and a weak fill from the right. */
const LIGHTS = [
  { direction: [-0.45, 0.55, 0.7], intensity: 1.15 },
  { direction: [0.8, -0.1, 0.5], intensity: 0.2 },
] as const;

/** A mark on a curved CAD face lies on the true surface, up to about this share of its part's size under the mesh. */
const SAG = 0.005;

export interface SectionHit {
  stagePoint: Vector3;
  /** Towards what is cut away. */
  stageNormal: Vector3;
  /** The part whose cap is there, if any. */
  part?: PlacedPart;
}

/** Draws one model on a canvas, and only when something has changed. */
export class Viewer {
  readonly palette = createPalette();
  readonly view = new View(() => this.redraw());
  /** Called once the detail of the frame is chosen. */
  readonly beforeFrame = new Set<() => void>();
  readonly afterFrame = new Set<() => void>();
  /** Drawn with the model, in stage coordinates. Call `redraw` after changing it. */
  readonly overlay = new Group();
  /** The section, for the `clippingPlanes` of an overlay's material. The array is always this one. */
  readonly clippingPlanes: Plane[] = [];
  readonly caps = new Section(this.palette);
  readonly budget: Budget;
  pointer: PointerHandler = {};
  /** Takes the place of `pointer` while the view waits for a face to be chosen. */
  borrowedPointer?: PointerHandler;
  /** False while surfaces are seen through, and have no caps. */
  solid = true;
  /** On the stage. */
  section?: Plane;
  model?: Model;
  private ghost?: Ghost;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private frame = 0;
  private size = "";
  private pendingCut?: () => void;
  private restTimer?: ReturnType<typeof setTimeout>;
  private seenAs: unknown[] = [];

  /** Nothing where the browser has no WebGL 2. */
  static on(canvas: HTMLCanvasElement): Viewer | undefined {
    const context = canvas.getContext("webgl2", { antialias: true, powerPreference: "high-performance" });
    return context ? new Viewer(canvas, context) : undefined;
  }

  private constructor(
    readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.scene.background = this.palette.stage;
    this.budget = budgetOf(context);
    this.renderer.localClippingEnabled = true;
    this.scene.add(this.view.rig, this.caps.root, this.overlay);
    for (const { direction, intensity } of LIGHTS) {
      const light = new DirectionalLight("white", intensity);
      light.position.fromArray(direction);
      this.view.rig.add(light, light.target);
    }
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    this.resize();
    new ResizeObserver(() => {
      // Resizing clears the canvas, and waiting for the next frame would show that.
      this.resize();
      this.draw();
    }).observe(canvas);
  }

  /** Takes the model over, and frees the one before it. */
  show(model: Model | undefined): void {
    const previous = this.model;
    this.model = model;
    previous?.root.removeFromParent();
    if (model) this.scene.add(model.root);
    // Freed after the next frame, so that shader programs which both use are not compiled again.
    const free = () => {
      this.afterFrame.delete(free);
      previous?.dispose();
    };
    if (document.hidden) free();
    else this.afterFrame.add(free);
    this.redraw();
  }

  /** Takes the other version over, and frees the one before it. */
  showThrough(ghost: Ghost | undefined): void {
    this.ghost?.dispose();
    this.ghost = ghost;
    if (ghost) this.scene.add(ghost.root);
    this.redraw();
  }

  /** Call it again whenever parts move or hide. The caps are worked out once, when they are next needed. */
  cut(section: Plane | undefined, colorByPart: boolean): void {
    this.section = section;
    this.pendingCut = () => {
      this.caps.update(this.model, section, colorByPart);
      this.clippingPlanes.splice(0, 1, ...(this.caps.plane ? [this.caps.plane.clone().negate()] : []));
    };
    this.redraw();
  }

  /** The surface that is seen at a pixel. A cap is no surface: see `pickSection`. */
  pick(pixel: Pixel): Hit | undefined {
    return this.cast(this.view.rayThrough(pixel));
  }

  cast(ray: Ray): Hit | undefined {
    return this.capAlong(ray) ? undefined : this.model && castCutRay(this.model.assembly, ray, this.caps.plane);
  }

  /** The section plane at a pixel, on a cap or beside one. */
  pickSection(pixel: Pixel): SectionHit | undefined {
    const ray = this.view.rayThrough(pixel);
    const stagePoint = this.section && ray.intersectPlane(this.section, new Vector3());
    if (!stagePoint || !this.section) return undefined;
    return { stagePoint, stageNormal: this.section.normal.clone(), part: this.capAlong(ray)?.part };
  }

  /** Whatever is seen at a pixel, surface or cap. */
  pickAny(pixel: Pixel): Required<SectionHit> | undefined {
    const ray = this.view.rayThrough(pixel);
    return this.capAlong(ray) ?? this.cast(ray);
  }

  /** Whether a point of a part is hidden, cut away or behind something. */
  isCovered(part: PlacedPart, point: Vector3): boolean {
    const slack = SAG * part.box.min.distanceTo(part.box.max);
    if (!part.visible || (this.section?.distanceToPoint(point) ?? 0) > slack) return true;
    const ray = this.view.rayTo(point);
    const first = this.capAlong(ray) ?? this.cast(ray);
    return first !== undefined && ray.origin.distanceTo(first.stagePoint) < ray.origin.distanceTo(point) - slack;
  }

  picture(): Promise<Blob> {
    // The canvas holds a frame only until the browser has shown it.
    this.draw();
    return new Promise((resolve, reject) =>
      this.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new DOMException("", "EncodingError")))),
    );
  }

  redraw(): void {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.view.advance(this.model?.box ?? new Box3());
    for (const shown of [this.model, this.ghost]) shown?.seenFrom(this.view.camera.position);
    this.finishCut();
    this.caps.seenAlong(this.view.rayTo(this.view.pose.target), this.view.orthographic, this.solid);
    this.chooseDetail();
    for (const listener of this.beforeFrame) listener();
    // Until there is a model the canvas is left clear, which costs nothing.
    if (this.model || this.renderer.info.render.frame) this.renderer.render(this.scene, this.view.camera);
    for (const listener of this.afterFrame) listener();
  }

  private finishCut(): void {
    this.pendingCut?.();
    this.pendingCut = undefined;
  }

  private capAlong(ray: Ray): Required<SectionHit> | undefined {
    this.finishCut();
    const { plane } = this.caps;
    if (!plane || !this.solid || plane.distanceToPoint(ray.origin) <= 0) return undefined;
    const stagePoint = ray.intersectPlane(plane, new Vector3());
    const part = stagePoint && this.caps.partAt(stagePoint);
    return part ? { stagePoint, stageNormal: plane.normal.clone(), part } : undefined;
  }

  private get details(): Detail[] {
    return [this.model, this.ghost].flatMap((shown) => shown?.detail ?? []);
  }

  private chooseDetail(): void {
    const { view } = this;
    const seenAs = [view.pose, view.camera, view.width, view.height];
    if (seenAs.some((value, index) => value !== this.seenAs[index])) {
      for (const detail of this.details) detail.disturb();
    }
    this.seenAs = seenAs;
    clearTimeout(this.restTimer);
    if (!this.details.some((detail) => detail.coarse)) return;
    this.restTimer = setTimeout(() => {
      const refining = this.details.filter((detail) => detail.coarse).map((detail) => detail.refine(view));
      void Promise.all(refining).then(() => this.redraw());
    }, this.budget.restMs);
  }

  private resize(): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.view.width = Math.max(width, 1);
    this.view.height = Math.max(height, 1);
    const size = [this.view.width, this.view.height, Math.min(devicePixelRatio, 2)] as const;
    // Even the same size would allocate new buffers.
    if (size.join() !== this.size) this.renderer.setDrawingBufferSize(...size);
    this.size = size.join();
  }
}
