import { Ellipsis } from "lucide-preact";
import { COMMANDS } from "../commands/table";
import { onPhone } from "../state/preferences";
import { status } from "../state/project";
import { text } from "../text";
import { CommandButton } from "./buttons";
import { Menu, MenuRow } from "./Menu";
import { Presence, PresenceRows } from "./Presence";
import { VersionStrip } from "./VersionStrip";

export function Logo() {
  return <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={18} height={18} />;
}

export function TopBar() {
  const commands = COMMANDS.filter((command) => command.bar === "top");
  // A phone has room for the switches of its sheets, and the rest go into a menu.
  const folded = onPhone.value ? commands.filter((command) => !command.pressed) : [];
  return (
    <header class="top-bar">
      <a class="icon-button" href="/" aria-label={text.projects.all} title={text.projects.all}>
        <Logo />
      </a>
      <h1 class="clipped">{status.value?.title ?? text.loading}</h1>
      <VersionStrip />
      <Presence />
      <div class="top-commands">
        {commands
          .filter((command) => !folded.includes(command))
          .map((command) => (
            <CommandButton key={command.id} command={command} />
          ))}
        {onPhone.value && (
          <Menu icon={Ellipsis} label={text.commands.more} side="below">
            <PresenceRows />
            <hr />
            {folded.map((command) => (
              <MenuRow key={command.id} command={command} />
            ))}
          </Menu>
        )}
      </div>
    </header>
  );
}
