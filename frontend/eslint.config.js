import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const THREE = "^three";
const PREACT = "^(preact|@preact/|lucide-preact)";
const folders = (...names) => `^\\.\\./(${names.join("|")})(/|$)`;

/** Imports run one way: panels -> commands -> tools -> state -> api. Only bindings/ and tools/ reach viewer/. */
const FORBIDDEN = {
  api: [THREE, PREACT, folders("state", "viewer", "tools", "bindings", "commands", "panels")],
  viewer: [PREACT, folders("api/(?!messages)\\w+", "state", "tools", "bindings", "commands", "panels", "text")],
  state: [THREE, folders("viewer", "tools", "bindings", "commands", "panels")],
  tools: [folders("bindings", "commands", "panels")],
  bindings: [folders("commands", "panels")],
  commands: [THREE, folders("viewer", "bindings", "panels")],
  panels: [THREE, folders("viewer", "bindings")],
};

export default defineConfig(
  { ignores: ["src/api/schema.d.ts", "eslint.config.js", "write-types.js"] },
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  // Geometry loops index typed arrays within bounds that they have just computed.
  { files: ["src/viewer/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  Object.entries(FORBIDDEN).map(([layer, patterns]) => ({
    files: [`src/${layer}/**`],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: patterns.map((regex) => ({ regex, message: `${layer}/ may not depend on this.` })) },
      ],
    },
  })),
);
