import { Group, type Object3D } from "three";
import type { PlacedPart } from "../assembly";

interface Resource {
  dispose(): void;
}

/** Things drawn in the frames of parts' shapes, which go where those parts go. Whoever makes one disposes of it. */
export class Skin {
  readonly root = new Group();
  private readonly worn: { part: PlacedPart; object: Object3D }[] = [];
  private readonly resources: Resource[] = [];

  own<Kind extends Resource>(resource: Kind): Kind {
    this.resources.push(resource);
    return resource;
  }

  wear(part: PlacedPart, object: Object3D, renderOrder: number): void {
    this.root.add(Object.assign(object, { matrixAutoUpdate: false, frustumCulled: false, renderOrder }));
    this.worn.push({ part, object });
  }

  /** After parts have been moved or hidden. */
  follow(): void {
    for (const { part, object } of this.worn) {
      object.matrix.copy(part.shapeToStage);
      object.matrixWorldNeedsUpdate = true;
      object.visible = part.visible && !part.ghost;
    }
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const resource of this.resources) resource.dispose();
  }
}
