import { followOpenNote } from "../../state/inquiry";
import { followPicks } from "../../state/reading";
import type { Viewer } from "../../viewer/viewer";
import { bindAnnotations } from "./annotations";
import { bindDrawings } from "./drawings";
import { bindTools } from "./tools";

export function bindMarks(viewer: Viewer): void {
  followOpenNote();
  followPicks();
  bindTools(viewer);
  bindDrawings(viewer);
  bindAnnotations(viewer);
}
