import type { Assembly } from "./assembly";
import type { Piece } from "./display";
import type { PackedTree, unpackTree } from "./tree";

/** Up to here, scanning every triangle takes some tens of microseconds. */
const SCANNED_TRIANGLES = 2_000;

/** Gives each large piece its search tree, largest first and one at a time, so that few copies exist at once. */
export async function growTrees(assembly: Assembly, signal: AbortSignal): Promise<void> {
  const waiting = [...new Set(assembly.map((part) => part.shape))]
    .flatMap((shape) => shape.pieces)
    .filter((piece) => piece.indices.length > SCANNED_TRIANGLES * 3)
    .sort((one, other) => one.indices.length - other.indices.length);
  if (!waiting.length || signal.aborted) return;
  // Not part of the viewer's script, because the first frame and the first click need none of it.
  const trees = await import("./tree").catch(() => undefined);
  if (trees) await growInWorker(waiting, trees.unpackTree, signal);
}

function growInWorker(waiting: Piece[], unpack: typeof unpackTree, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const worker = new Worker(new URL("./tree.worker.ts", import.meta.url), { type: "module" });
    const finish = () => {
      worker.terminate();
      resolve();
    };
    const next = () => {
      const piece = waiting.pop();
      if (!piece) {
        finish();
        return;
      }
      worker.onmessage = ({ data }: MessageEvent<PackedTree>) => {
        piece.tree = unpack(data, piece);
        next();
      };
      const copy = { positions: piece.positions.slice(), indices: piece.indices.slice() };
      worker.postMessage(copy, [copy.positions.buffer, copy.indices.buffer]);
    };
    // Without trees picking is slower, and still exact.
    worker.onerror = finish;
    signal.addEventListener("abort", finish);
    next();
  });
}
