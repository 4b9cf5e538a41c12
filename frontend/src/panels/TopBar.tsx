import { Ellipsis, RefreshCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { isOffered } from "../commands/command";
import { COMMANDS } from "../commands/table";
import { onPhone } from "../state/preferences";
import { status } from "../state/project";
import { whyReadOnly } from "../state/rights";
import { watcher } from "../state/watching";
import { text } from "../text";
import { buildWords } from "../text/parameters";
import { CommandButton } from "./buttons";
import { Menu, MenuRow } from "./Menu";
import { onDemand } from "./onDemand";
import { isCrowded, Presence, PresenceRows } from "./Presence";
import { VersionStrip } from "./VersionStrip";

export function Logo() {
  return <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={18} height={18} />;
}

const TeamRows = onDemand(async () => (await import("./team/TeamRows")).TeamRows);

export function MoreMenu({ children }: { children?: ComponentChildren }) {
  return (
    <Menu icon={Ellipsis} label={text.commands.more} side="below">
      {children}
      <TeamRows />
    </Menu>
  );
}

function Watching() {
  if (!watcher.value) return null;
  const { status: progress } = watcher.value;
  return (
    <p class="watching" role="status" data-status={progress} title={buildWords.watchingDetail}>
      <RefreshCw aria-hidden="true" />
      <span>{buildWords.watching[progress]}</span>
    </p>
  );
}

export function TopBar() {
  const commands = COMMANDS.filter((command) => command.bar === "top" && isOffered(command));
  // A phone has room for the switches of its sheets, and the rest go into a menu.
  const folded = onPhone.value ? commands.filter((command) => !command.pressed) : [];
  return (
    <header class="top-bar">
      <a class="icon-button" href="/" aria-label={text.projects.all} title={text.projects.all}>
        <Logo />
      </a>
      <h1 class="clipped">{status.value?.title ?? text.loading}</h1>
      {whyReadOnly.value && (
        <span class="tag" title={text.readOnly[whyReadOnly.value]}>
          {text.readOnly.tags[whyReadOnly.value]}
        </span>
      )}
      <VersionStrip />
      <Watching />
      <Presence />
      <div class="top-commands">
        {commands
          .filter((command) => !folded.includes(command))
          .map((command) => (
            <CommandButton key={command.id} command={command} />
          ))}
        <MoreMenu>
          {(onPhone.value || isCrowded()) && (
            <>
              <PresenceRows />
              <hr />
            </>
          )}
          {folded.map((command) => (
            <MenuRow key={command.id} command={command} />
          ))}
          {folded.length > 0 && <hr />}
        </MoreMenu>
      </div>
    </header>
  );
}
