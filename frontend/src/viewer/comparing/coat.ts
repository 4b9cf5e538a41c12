import type { Detail } from "../detail";
import type { Drawing } from "../drawing";
import type { Drawn } from "../thinning";
import { Skin } from "./skin";

/** A skin on whichever copy of the model is drawn. So it keeps to the same budget, and no copy sticks out through it. */
export class Coat extends Skin {
  private readonly layers = new Map<Drawing, Skin>();

  constructor(
    private readonly detail: Detail,
    private readonly layerFor: (surfaces: Drawn[]) => Skin,
  ) {
    super();
  }

  /** Before each frame. */
  keepUp(): void {
    const { drawings } = this.detail;
    for (const [drawing, layer] of this.layers) {
      layer.root.visible = drawing.visible;
      if (drawings.includes(drawing)) continue;
      layer.dispose();
      this.layers.delete(drawing);
    }
    for (const drawing of drawings) {
      if (!drawing.visible || this.layers.has(drawing)) continue;
      const layer = this.layerFor(drawing.surfaces);
      layer.follow();
      this.root.add(layer.root);
      this.layers.set(drawing, layer);
    }
  }

  override follow(): void {
    for (const layer of this.layers.values()) layer.follow();
  }

  override dispose(): void {
    for (const layer of this.layers.values()) layer.dispose();
    super.dispose();
  }
}
