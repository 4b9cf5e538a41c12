import { Box3, DirectionalLight, Scene, WebGLRenderer } from "three";
import type { Model } from "./model";
import { createPalette } from "./palette";
import { castRay, type Hit } from "./picking";
import { View, type Pixel } from "./view";

/** Directions are in view space: a key light over the left shoulder, and a weak fill from the right. */
const LIGHTS = [
  { direction: [-0.45, 0.55, 0.7], intensity: 1.15 },
  { direction: [0.8, -0.1, 0.5], intensity: 0.2 },
] as const;

/** Draws one model on a canvas, and only when something has changed. */
export class Viewer {
  readonly palette = createPalette();
  readonly view = new View(() => this.redraw());
  readonly afterFrame = new Set<() => void>();
  model?: Model;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private frame = 0;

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
    this.scene.add(this.view.camera);
    for (const { direction, intensity } of LIGHTS) {
      const light = new DirectionalLight("white", intensity);
      light.position.fromArray(direction);
      this.view.camera.add(light, light.target);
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

  pick(pixel: Pixel): Hit | undefined {
    return this.model && castRay(this.model.assembly, this.view.rayThrough(pixel));
  }

  redraw(): void {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.view.advance(this.model?.box ?? new Box3());
    this.model?.seenFrom(this.view.camera.position);
    this.renderer.render(this.scene, this.view.camera);
    for (const listener of this.afterFrame) listener();
  }

  private resize(): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.view.width = Math.max(width, 1);
    this.view.height = Math.max(height, 1);
    this.renderer.setDrawingBufferSize(this.view.width, this.view.height, Math.min(devicePixelRatio, 2));
  }
}
