// A large model is drawn from a coarse copy while anything moves, and from a finer one, made for the view, at rest.

import { Group } from "three";
import type { Assembly } from "./assembly";
import type { Pace } from "./clustering";
import type { Drawing } from "./drawing";
import { thinned, triangleCount, type Drawn } from "./thinning";
import type { View } from "./view";

export interface Budget {
  /** Triangles a frame. */
  moving: number;
  resting: number;
  /** How long nothing must have moved. Without a graphics card, a fine frame holds up the whole page. */
  restMs: number;
}

type Draw = (surfaces: Drawn[]) => Drawing;

const BUDGETS = {
  software: { moving: 80_000, resting: 400_000, restMs: 1_500 },
  handheld: { moving: 600_000, resting: 2_000_000, restMs: 250 },
  desktop: { moving: 2_000_000, resting: 4_000_000, restMs: 200 },
};
const SLICE_MS = 12;

export function budgetOf(context: WebGL2RenderingContext): Budget {
  const names = context.getExtension("WEBGL_debug_renderer_info");
  const renderer = String(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
  if (/swiftshader|llvmpipe|software|basic render/i.test(renderer)) return BUDGETS.software;
  return matchMedia("(pointer: coarse)").matches ? BUDGETS.handheld : BUDGETS.desktop;
}

function paceUntil(abort: AbortSignal): Pace {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    // A message, because a background tab runs only one timer a second.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    abort.throwIfAborted();
    since = performance.now();
  };
}

const inFull = (assembly: Assembly): Drawn[] =>
  assembly.flatMap((part) => part.shape.pieces.map((piece) => ({ part, piece, vertices: piece })));

export class Detail {
  readonly root = new Group();
  private resting?: Drawing;
  private refining?: AbortController;

  static async create(assembly: Assembly, draw: Draw, budget: Budget, abort: AbortSignal): Promise<Detail> {
    const full = inFull(assembly);
    const triangles = full.reduce((sum, { piece }) => sum + triangleCount(piece), 0);
    const drawn =
      triangles > budget.moving ? await thinned(assembly, budget.moving, undefined, paceUntil(abort)) : full;
    return new Detail(assembly, draw, budget, triangles, draw(drawn));
  }

  private constructor(
    private readonly assembly: Assembly,
    private readonly draw: Draw,
    private readonly budget: Budget,
    private readonly triangles: number,
    private readonly moving: Drawing,
  ) {
    this.root.add(moving);
  }

  /** Whether a better picture can be had by `refine`, and is not on its way. */
  get coarse(): boolean {
    return (this.refining?.signal.aborted ?? true) && this.triangles > this.budget.moving;
  }

  /** Just one of them is visible. */
  get drawings(): Drawing[] {
    return this.resting ? [this.moving, this.resting] : [this.moving];
  }

  /** The camera or the parts have moved. */
  disturb(): void {
    this.refining?.abort();
    this.moving.visible = true;
    if (this.resting) this.resting.visible = false;
  }

  /** It changes nothing if it is disturbed meanwhile. */
  async refine(view: View): Promise<void> {
    this.refining?.abort();
    const { signal } = (this.refining = new AbortController());
    const { assembly, draw, budget } = this;
    if (this.triangles > budget.resting) {
      const drawn = await thinned(assembly, budget.resting, view, paceUntil(signal)).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!drawn || signal.aborted) return;
      this.resting?.free();
      this.resting = draw(drawn);
    }
    this.root.add((this.resting ??= draw(inFull(assembly))));
    this.resting.visible = true;
    this.moving.visible = false;
  }

  dispose(): void {
    this.refining?.abort();
    this.moving.free();
    this.resting?.free();
  }
}
