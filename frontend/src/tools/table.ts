import { signal } from "@preact/signals";
import { arrow } from "./arrow";
import { edge } from "./edge";
import { measure } from "./measure";
import { part } from "./part";
import { pin } from "./pin";
import { region } from "./region";
import { select } from "./select";
import { sketch } from "./sketch";

export const TOOLS = [select, pin, region, edge, part, arrow, sketch, measure];

export const activeTool = signal(pin);
