// The one list behind the tool strip, the top bar, the shortcuts and the help.

import { markable } from "../state/scene";
import { activeTool, isUsable, TOOLS } from "../tools/table";
import type { Command } from "./command";
import { MARK_COMMANDS } from "./marks";
import { PAGE_COMMANDS, stopFollowingCommand } from "./page";
import { VERSION_COMMANDS } from "./versions";
import { VIEW_COMMANDS } from "./view";

const toolCommands = TOOLS.map((tool): Command => ({
  id: tool.id,
  label: tool.label,
  group: "tools",
  key: tool.key,
  icon: tool.icon,
  bar: "strip",
  run: () => (activeTool.value = tool),
  offered: () => isUsable(tool),
  enabled: () => markable.value,
  pressed: () => activeTool.value === tool,
}));

export const COMMANDS: Command[] = [
  stopFollowingCommand,
  ...VERSION_COMMANDS,
  ...toolCommands,
  ...MARK_COMMANDS,
  ...VIEW_COMMANDS,
  ...PAGE_COMMANDS,
];
