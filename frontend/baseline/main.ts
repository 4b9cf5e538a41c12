// What benchmarks/page.py compares the page with: the usual way to show an STL file in three.js and pick on it.

import * as three from "three";
import { MeshBVH } from "three-mesh-bvh";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const renderer = new three.WebGLRenderer({ canvas, antialias: true });
renderer.setSize(innerWidth, innerHeight);

// With its facet normals left on, no two vertices would be alike.
const geometry = mergeVertices((await new STLLoader().loadAsync("model.stl")).deleteAttribute("normal"));
geometry.computeVertexNormals();
const tree = new MeshBVH(geometry);

const camera = new three.PerspectiveCamera(28, innerWidth / innerHeight);
camera.position.set(35, 0, 260);
const mesh = new three.Mesh(geometry, new three.MeshStandardMaterial());
renderer.render(new three.Scene().add(mesh, new three.HemisphereLight()), camera);

const hit = tree.raycastFirst(new three.Ray(camera.position, new three.Vector3(0, 0, -1)));
document.title = hit ? "ready" : "missed";
