import { access } from "../state/connection";
import { panels } from "../state/preferences";
import { text } from "../text";
import { DropZone } from "./DropZone";
import { Explanation } from "./Explanation";
import { Help } from "./Help";
import { PartsPanel } from "./PartsPanel";
import { ReviewPanel } from "./ReviewPanel";
import { Stage, type StageProps } from "./Stage";
import { TopBar } from "./TopBar";

export function Workbench({ attachViewer }: StageProps) {
  const words = text.connection;
  if (access.value !== "granted") {
    const signedOut = access.value === "signed-out";
    return (
      <main class="closed">
        <Explanation
          title={signedOut ? words.signedOut : words.gone}
          detail={signedOut ? words.signedOutDetail : words.goneDetail}
        />
      </main>
    );
  }
  return (
    <div class="workbench" data-parts={panels.value.parts} data-review={panels.value.review}>
      <TopBar />
      {panels.value.parts && <PartsPanel />}
      <Stage attachViewer={attachViewer} />
      <ReviewPanel />
      <Help />
      <DropZone prompt={text.publish.dropVersion} />
    </div>
  );
}
