import { COMMANDS } from "../commands/table";
import { marks } from "../state/marks";
import { shownVersion } from "../state/project";
import { markable, sceneFailure, webGlMissing } from "../state/scene";
import { text } from "../text";
import { activeTool } from "../tools/table";
import { CommandButton } from "./buttons";

function hint(): string {
  if (markable.value) return marks.value.length ? "" : activeTool.value.hint;
  const loading = !webGlMissing.value && !sceneFailure.value && shownVersion.value;
  return loading ? text.stage.loading(loading) : "";
}

export function ToolStrip() {
  const buttons = (tools: boolean) =>
    COMMANDS.filter(({ bar, group }) => bar === "strip" && (group === "tools") === tools).map((command) => (
      <CommandButton key={command.id} command={command} labelled />
    ));
  return (
    <div class="tool-dock">
      <p class="hint" role="status">
        {hint()}
      </p>
      <div class="tool-strip" role="group" aria-label={text.stage.tools}>
        {buttons(true)}
        <span class="divider" />
        {buttons(false)}
      </div>
    </div>
  );
}
