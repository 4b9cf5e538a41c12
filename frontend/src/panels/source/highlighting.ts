// Code as tokens, line by line. No markup is made, so code stays text.

import type { LanguageFn } from "highlight.js";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import openscad from "highlight.js/lib/languages/openscad";
import python from "highlight.js/lib/languages/python";
import { createLowlight } from "lowlight";

export interface Token {
  text: string;
  /** One of highlight.js's scopes. */
  kind?: string;
}

// The library's own rules take a name such as include_lid for the start of an include.
const scad: LanguageFn = (modes) => ({
  keywords: openscad(modes).keywords,
  contains: [
    modes.C_LINE_COMMENT_MODE,
    modes.C_BLOCK_COMMENT_MODE,
    { ...modes.QUOTE_STRING_MODE, illegal: undefined },
    { match: [/\b(?:include|use)/, /\s*/, /<[^>\n]*>/], scope: { 1: "keyword", 3: "string" } },
    { match: [/\b(?:module|function)/, /\s+/, /\w+/], scope: { 1: "keyword", 3: "title" } },
    { match: /\$\w+/, scope: "built_in" },
    { match: /(?:\b\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\b/, scope: "number" },
  ],
});

/** By file extension. */
const highlighter = createLowlight({ scad, py: python, js: javascript, json });

type Branch = Pick<ReturnType<typeof highlighter.highlight>, "children">;

/** Nothing for a language that is not known. */
export function tokensByLine(path: string, text: string): Token[][] {
  const language = path.split(".").at(-1)?.toLowerCase() ?? "";
  if (!highlighter.registered(language)) return [];
  const lines: Token[][] = [[]];
  const gather = ({ children }: Branch, kind?: string) => {
    for (const node of children) {
      if (node.type === "element") gather(node, (node.properties.className as string[])[0]);
      if (node.type !== "text") continue;
      node.value.split("\n").forEach((piece, index) => {
        if (index) lines.push([]);
        if (piece) lines.at(-1)?.push({ text: piece, kind });
      });
    }
  };
  gather(highlighter.highlight(language, text, { prefix: "" }));
  return lines;
}
