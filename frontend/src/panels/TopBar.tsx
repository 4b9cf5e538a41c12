import { COMMANDS } from "../commands/table";
import { status } from "../state/project";
import { text } from "../text";
import { CommandButton } from "./buttons";
import { Presence } from "./Presence";
import { VersionStrip } from "./VersionStrip";

export function Logo() {
  return <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={18} height={18} />;
}

export function TopBar() {
  return (
    <header class="top-bar">
      <a class="icon-button" href="/" aria-label={text.projects.all} title={text.projects.all}>
        <Logo />
      </a>
      <h1 class="clipped">{status.value?.title ?? text.loading}</h1>
      <VersionStrip />
      <Presence />
      <div class="top-commands">
        {COMMANDS.filter((command) => command.bar === "top").map((command) => (
          <CommandButton key={command.id} command={command} />
        ))}
      </div>
    </header>
  );
}
