import { CircleHelp, Code, Download, Monitor, Moon, Palette, PanelLeft, PanelRight, Sun, Upload } from "lucide-preact";
import { openDialog } from "../state/dialogs";
import { chooseFiles } from "../state/dropped";
import { leader, stopFollowing } from "../state/leading";
import { helpOpen, panels, showPanel } from "../state/preferences";
import { publish } from "../state/publishing";
import { mayChange } from "../state/rights";
import { scene } from "../state/scene";
import { canSend, send } from "../state/sending";
import { hasSource, showSource, sideTab, sourceOpen } from "../state/side-tab";
import { nextTheme, theme, THEMES } from "../state/themes";
import { text } from "../text";
import { buildWords } from "../text/parameters";
import type { Command } from "./command";

const THEME_ICONS: Record<string, Command["icon"]> = { auto: Monitor, light: Sun, dark: Moon };

export const publishCommand: Command = {
  id: "publish",
  label: text.commands.publish,
  group: "page",
  key: "u",
  icon: Upload,
  bar: "top",
  run: () => chooseFiles(publish),
  offered: () => mayChange.value,
};

export const stopFollowingCommand: Command = {
  id: "stop-following",
  label: text.presence.stop,
  group: "view",
  key: "Escape",
  run: stopFollowing,
  offered: () => leader.value !== undefined,
};

export const themeCommand: Command = {
  id: "theme",
  get label() {
    return `${text.commands.theme}: ${THEMES.get(theme.value) ?? theme.value}`;
  },
  group: "page",
  key: "t",
  get icon() {
    return THEME_ICONS[theme.value] ?? Palette;
  },
  bar: "top",
  run: nextTheme,
};

const panelCommand = (panel: "parts" | "review", key: string, icon: Command["icon"]): Command => ({
  id: panel,
  label: text.commands[panel],
  group: "page",
  key,
  icon,
  bar: "top",
  run: () => showPanel(panel, !panels.value[panel]),
  pressed: () => panels.value[panel],
});

export const PAGE_COMMANDS: Command[] = [
  {
    id: "send",
    label: text.commands.send,
    group: "page",
    key: "Enter",
    control: true,
    run: send,
    offered: () => mayChange.value,
    enabled: () => canSend.value,
  },
  {
    id: "source",
    label: buildWords.source,
    group: "page",
    key: "c",
    shift: true,
    icon: Code,
    bar: "top",
    run: () => (sourceOpen.value && panels.value.parts ? (sideTab.value = "parts") : showSource()),
    offered: () => hasSource.value,
  },
  publishCommand,
  {
    id: "export",
    label: text.commands.export,
    group: "page",
    key: "d",
    shift: true,
    icon: Download,
    bar: "top",
    run: () => (openDialog.value = "export"),
    enabled: () => scene.value !== undefined,
  },
  themeCommand,
  {
    id: "help",
    label: text.commands.help,
    group: "page",
    key: "?",
    icon: CircleHelp,
    bar: "top",
    run: () => (helpOpen.value = true),
  },
  panelCommand("parts", "[", PanelLeft),
  panelCommand("review", "]", PanelRight),
];
