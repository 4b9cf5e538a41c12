import { buildTree, type Triangles } from "./tree";

onmessage = ({ data }: MessageEvent<Triangles>) => {
  const tree = buildTree(data);
  const transfer = [...tree.roots, ...(tree.indirectBuffer ? [tree.indirectBuffer.buffer] : [])];
  postMessage(Object.assign(tree, { index: null }), { transfer });
};
