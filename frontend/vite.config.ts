import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const gzipCopies: Plugin = {
  name: "gzip-copies",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => /\.(js|css)$/.test(file))) {
      const path = join(dir, name);
      writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
    }
  },
};

// Vite lists the licences of the packages that scripts import, and the typeface comes in by a style sheet.
const typefaceLicence: Plugin = {
  name: "typeface-licence",
  writeBundle({ dir = "" }) {
    const licence = readFileSync("node_modules/@fontsource-variable/inter/LICENSE", "utf8");
    appendFileSync(join(dir, "licenses.txt"), `\n## Inter (OFL-1.1)\n\n${licence}`);
  },
};

export default defineConfig({
  base: "/static/page/",
  plugins: [gzipCopies, typefaceLicence],
  worker: { format: "es" },
  build: {
    outDir: "../reviews/static/page",
    emptyOutDir: true,
    manifest: "manifest.json",
    license: { fileName: "licenses.txt" },
    // The Content-Security-Policy admits no script or font from a data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    rolldownOptions: { input: ["src/main.tsx", "src/plain.css"] },
  },
});
