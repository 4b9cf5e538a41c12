import { access } from "../state/connection";
import { helpOpen, panels } from "../state/preferences";
import { whyReadOnly } from "../state/rights";
import { text } from "../text";
import { Closed } from "./Closed";
import { Dialogs } from "./Dialogs";
import { DropZone } from "./DropZone";
import { onDemand } from "./onDemand";
import { PartsPanel } from "./PartsPanel";
import { ReviewPanel } from "./ReviewPanel";
import { Stage, type StageProps } from "./Stage";
import { TopBar } from "./TopBar";

const Help = onDemand(async () => (await import("./Help")).Help);

export function Workbench({ attachViewer }: StageProps) {
  if (access.value !== "granted") return <Closed />;
  return (
    <div class="workbench" data-parts={panels.value.parts} data-review={panels.value.review}>
      <TopBar />
      {panels.value.parts && <PartsPanel />}
      <Stage attachViewer={attachViewer} />
      <ReviewPanel />
      {helpOpen.value && <Help />}
      <Dialogs />
      <DropZone prompt={text.publish.dropVersion} refusal={whyReadOnly.value && text.readOnly[whyReadOnly.value]} />
    </div>
  );
}
