import { markable } from "../../state/scene";
import { activeTool } from "../../tools/table";
import type { Viewer } from "../../viewer/viewer";

export function bindMarks(viewer: Viewer): void {
  viewer.pointer = {
    click(pixel) {
      if (markable.peek()) activeTool.peek().click(viewer.pick(pixel));
    },
  };
}
