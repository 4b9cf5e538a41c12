import { X } from "lucide-preact";
import { marks } from "../state/marks";
import { showPanel } from "../state/preferences";
import { shownVersion, status } from "../state/project";
import { text } from "../text";
import { IconButton } from "./buttons";
import { Exchange } from "./Exchange";
import { MarkList } from "./MarkList";
import { SendBox } from "./SendBox";

export function ReviewPanel() {
  const version = status.value?.versions.find(({ name }) => name === shownVersion.value);
  return (
    <aside class="panel review-panel" aria-label={text.marks.title}>
      <div class="panel-head">
        <h2>{text.marks.title}</h2>
        <span class="count">{marks.value.length || ""}</span>
        <IconButton icon={X} label={text.close} onClick={() => showPanel("review", false)} />
      </div>
      <div class="review-body">
        {version?.summary && (
          <section class="summary">
            <h3>{text.versions.changes(version.name)}</h3>
            <p class="written" dir="auto">
              {version.summary}
            </p>
          </section>
        )}
        {version && <MarkList />}
      </div>
      <Exchange />
      {version && <SendBox version={version.name} />}
    </aside>
  );
}
