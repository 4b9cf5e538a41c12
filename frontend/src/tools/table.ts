import { signal } from "@preact/signals";
import { pin } from "./pin";
import { select } from "./select";

export const TOOLS = [select, pin];

export const activeTool = signal(pin);
