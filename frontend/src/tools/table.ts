import { effect, signal } from "@preact/signals";
import { mayChange } from "../state/rights";
import { arrow } from "./arrow";
import { edge } from "./edge";
import { measure } from "./measure";
import { part } from "./part";
import { pin } from "./pin";
import { region } from "./region";
import { select } from "./select";
import { sketch } from "./sketch";
import type { Tool } from "./tool";

export const TOOLS = [select, pin, region, edge, part, arrow, sketch, measure];

export const activeTool = signal(pin);

export const isUsable = (tool: Tool): boolean => mayChange.value || Boolean(tool.onlyLooks);

effect(() => {
  if (!isUsable(activeTool.value)) activeTool.value = select;
});
