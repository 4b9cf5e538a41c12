import { readFileSync, writeFileSync } from "node:fs";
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

export default defineConfig({
  base: "/static/page/",
  plugins: [gzipCopies],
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
