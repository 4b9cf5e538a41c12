import { isOffered } from "../commands/command";
import { COMMANDS } from "../commands/table";
import { relocating } from "../state/editing";
import { shownVersion } from "../state/project";
import { mayChange } from "../state/rights";
import { markable, sceneFailure, webGlMissing } from "../state/scene";
import { text } from "../text";
import { words } from "../text/pointing";
import { activeTool } from "../tools/table";
import { CommandButton } from "./buttons";
import { Reading } from "./marks/Reading";
import { ToolOptions } from "./marks/ToolOptions";

function hint(): string {
  if (markable.value) return relocating.value ? words.hints.move : activeTool.value.hint();
  const loading = !webGlMissing.value && !sceneFailure.value && shownVersion.value;
  return loading ? text.stage.loading(loading) : "";
}

export function ToolStrip() {
  const buttons = (tools: boolean) =>
    COMMANDS.filter(isOffered)
      .filter(({ bar, group }) => bar === "strip" && (group === "tools") === tools)
      .map((command) => <CommandButton key={command.id} command={command} labelled={tools} />);
  return (
    <div class="tool-dock">
      {markable.value && <Reading />}
      <p class="hint" role="status">
        {hint()}
      </p>
      {markable.value && <ToolOptions tool={activeTool.value} />}
      <div class="tool-strip" role="group" aria-label={text.stage.tools}>
        {buttons(true)}
        {mayChange.value && (
          <div class="history" role="group" aria-label={words.history}>
            {buttons(false)}
          </div>
        )}
      </div>
    </div>
  );
}
