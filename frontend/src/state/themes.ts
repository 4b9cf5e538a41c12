// The themes are the rules in styles/themes.css, which the pages that the server renders also have.

import { effect } from "@preact/signals";
import { stored } from "./stored";

export const theme = stored("theme", "auto");

/** Names by id, in order. */
export const THEMES = new Map(
  [...document.styleSheets]
    .filter(({ href }) => href?.startsWith(location.origin))
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSStyleRule)
    .flatMap(({ selectorText, style }) => {
      const [, id] = /^:root\[data-theme="(.+)"\]$/.exec(selectorText) ?? [];
      return id ? [[id, style.getPropertyValue("--theme-name").trim().slice(1, -1)] as const] : [];
    }),
);

export function nextTheme(): void {
  const ids = [...THEMES.keys()];
  theme.value = ids[ids.indexOf(theme.peek()) + 1] ?? "auto";
}

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
