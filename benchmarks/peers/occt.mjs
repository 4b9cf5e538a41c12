// Usage: node occt.mjs FILE...
// Prints how long a warm occt-import-js takes to parse and mesh each STEP file, at its default deflection.
import { readFileSync } from "node:fs";
import loadOcct from "occt-import-js";

const occt = await loadOcct({ print() {}, printErr() {} });
const files = process.argv.slice(2).map((file) => ({ file, bytes: readFileSync(file) }));

function parse({ file, bytes }) {
  const start = performance.now();
  const cpu = process.cpuUsage();
  const { success, meshes } = occt.ReadStepFile(bytes, null);
  const seconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpu);
  if (!success) throw new Error(`occt-import-js could not read ${file}`);
  const triangles = meshes.reduce((sum, mesh) => sum + mesh.index.array.length / 3, 0);
  return { file, seconds, cpu_seconds: (user + system) / 1e6, triangles };
}

// WebAssembly is optimised while it runs, so the first parse is slower than any that follows.
parse(files.reduce((smallest, next) => (next.bytes.length < smallest.bytes.length ? next : smallest)));
console.log(JSON.stringify(files.map(parse)));
