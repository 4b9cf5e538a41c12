import { CircleHelp, Download, Monitor, Moon, PanelLeft, PanelRight, Sun, Upload } from "lucide-preact";
import { openDialog } from "../state/dialogs";
import { chooseFiles } from "../state/dropped";
import { leader, stopFollowing } from "../state/leading";
import { helpOpen, panels, showPanel, theme, THEMES } from "../state/preferences";
import { publish } from "../state/publishing";
import { mayChange } from "../state/rights";
import { scene } from "../state/scene";
import { canSend, send } from "../state/sending";
import { text } from "../text";
import type { Command } from "./command";

const THEME_ICONS = { auto: Monitor, light: Sun, dark: Moon };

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
    return `${text.commands.theme}: ${text.themes[theme.value]}`;
  },
  group: "page",
  key: "t",
  get icon() {
    return THEME_ICONS[theme.value];
  },
  bar: "top",
  run: () => (theme.value = THEMES[THEMES.indexOf(theme.value) + 1] ?? THEMES[0]),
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
