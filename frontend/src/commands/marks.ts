import type { Command } from "./command";

export const MARK_COMMANDS: Command[] = [];
