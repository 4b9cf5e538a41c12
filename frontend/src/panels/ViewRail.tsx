import { SlidersHorizontal } from "lucide-preact";
import type { Command } from "../commands/command";
import { COMMANDS } from "../commands/table";
import { onPhone } from "../state/preferences";
import { text } from "../text";
import { CommandButton } from "./buttons";
import { Menu, MenuRow } from "./Menu";

const on = (bar: Command["bar"]) => COMMANDS.filter((command) => command.bar === bar);
const rows = (bar: Command["bar"]) => on(bar).map((command) => <MenuRow key={command.id} command={command} />);

export function ViewRail() {
  return (
    <div class="view-rail" role="group" aria-label={text.help.groups.view}>
      {on("rail").map((command) => (
        <CommandButton key={command.id} command={command} />
      ))}
      <Menu icon={SlidersHorizontal} label={text.help.groups.display} side={onPhone.value ? "below" : "left"}>
        {rows("shading")}
        <hr />
        {rows("display")}
      </Menu>
    </div>
  );
}
