import { signal } from "@preact/signals";
import type { SchemeName } from "../mouse-schemes";
import { stored } from "./stored";

export const shading = signal<"edges" | "shaded" | "wireframe" | "xray">("edges");
export const gridShown = stored("grid", false);
export const mouseScheme = stored<SchemeName>("mouse", "default");
export const orthographic = stored("orthographic", false);
export const helpOpen = signal(false);

// The width at which styles/phone.css turns the panels into sheets.
const phone = matchMedia("(max-width: 820px)");

export const onPhone = signal(phone.matches);
phone.addEventListener("change", () => (onPhone.value = phone.matches));

type Panel = "parts" | "review";
const defaultPanels = () => ({ parts: !phone.matches, review: !phone.matches });
export const panels = signal(defaultPanels());
phone.addEventListener("change", () => (panels.value = defaultPanels()));

/** A phone has room for one sheet. */
export function showPanel(panel: Panel, open: boolean): void {
  panels.value = { ...(phone.matches ? defaultPanels() : panels.peek()), [panel]: open };
}
