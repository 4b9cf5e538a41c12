import { access } from "../state/connection";
import { panels } from "../state/preferences";
import { text } from "../text";
import { Closed } from "./Closed";
import { DropZone } from "./DropZone";
import { Export } from "./Export";
import { Help } from "./Help";
import { PartsPanel } from "./PartsPanel";
import { ReviewPanel } from "./ReviewPanel";
import { Stage, type StageProps } from "./Stage";
import { TopBar } from "./TopBar";

export function Workbench({ attachViewer }: StageProps) {
  if (access.value !== "granted") return <Closed />;
  return (
    <div class="workbench" data-parts={panels.value.parts} data-review={panels.value.review}>
      <TopBar />
      {panels.value.parts && <PartsPanel />}
      <Stage attachViewer={attachViewer} />
      <ReviewPanel />
      <Help />
      <Export />
      <DropZone prompt={text.publish.dropVersion} />
    </div>
  );
}
