"""A finished 1024 × 768 picture, against only casting its pixels with trimesh and embreex.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.rendering [CORPUS_FOLDER]

"""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh
from trimesh.ray.ray_pyembree import RayMeshIntersector

from benchmarks.harness import print_table, seconds, verdict
from benchmarks.meshes import lumpy_torus
from meshcue.contract.drawing.shots import Sheet, Shot, ShownFile
from meshcue.contract.errors import MeshCueError
from models3d.geometry.importing import read_model
from models3d.geometry.placements import place_points
from models3d.geometry.rendering.buffers import buffers_of
from models3d.geometry.rendering.panel import set_up
from models3d.geometry.rendering.png import encode
from models3d.geometry.rendering.sheet import draw_sheet
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.source import Source

WIDTH, HEIGHT = 1024, 768
_RUNS = 5
_SMALLEST_CAD = 5_000
_SHOT = Shot(files=(ShownFile(artifact=""),))


def scenes(corpus: Path | None) -> Iterator[tuple[str, Scene]]:
    vertices, triangles = lumpy_torus(602_000)
    yield "torus", Scene([Mesh(vertices, triangles.astype(np.int32))], [Part("", 0)])
    for path in sorted(corpus.rglob("*")) if corpus else ():
        if path.suffix.lower() in (".step", ".stp"):
            try:
                scene = read_model(Source(path.name, path))[1]
            except MeshCueError as error:
                print(f"Left out: {error}", file=sys.stderr)
                continue
            if sum(len(scene.meshes[part.mesh].triangles) for part in scene.parts) >= _SMALLEST_CAD:
                yield path.name, scene


def measure(name: str, scene: Scene) -> list[object]:
    def draw() -> bytes:
        return encode(draw_sheet(Sheet(shots=(_SHOT,), width=WIDTH, height=HEIGHT), lambda _: scene)[0])

    first = seconds(draw)
    setup = set_up(_SHOT, lambda _: scene, WIDTH, HEIGHT)
    placed = [(part.placement, scene.meshes[part.mesh]) for part in scene.parts]
    joined = trimesh.util.concatenate(
        [trimesh.Trimesh(place_points(at, mesh.vertices), mesh.triangles, process=False) for at, mesh in placed]
    )
    y, x = np.indices((HEIGHT, WIDTH), float).reshape(2, -1)
    directions = setup.lens.unproject(x, y, np.ones(len(x))) - setup.lens.eye
    origins, peer = np.tile(setup.lens.eye, (len(x), 1)), RayMeshIntersector(joined)

    def cast() -> np.ndarray:
        return peer.intersects_first(origins, directions)

    def locate() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return peer.intersects_location(origins, directions, multiple_hits=False)

    (points, rays, _), depths = locate(), np.full(len(x), np.inf)
    depths[rays] = setup.lens.project(points)[2]
    same = np.isclose(buffers_of(setup.loads, setup.lens).depths, depths, rtol=1e-5).mean()
    # In turns and by processor time, so that other load on the machine weighs on all alike.
    runs = [[seconds(work) for work in (draw, cast, locate)] for _ in range(_RUNS)]
    ours, *theirs = map(statistics.median, zip(*runs, strict=True))
    peers = [f"{taken:.3f} ({taken / ours:.1f}x, {verdict(taken >= 2 * ours)})" for taken in theirs]
    return [
        name,
        f"{len(joined.faces):,}",
        f"{first:.2f}",
        f"{ours:.3f} ({verdict(ours < 0.3)})",
        *peers,
        f"{same:.2%}",
    ]


if __name__ == "__main__":
    corpus = Path(sys.argv[1]) if sys.argv[1:] else None
    peer_columns = ["embreex, triangles only, s", "embreex, with points, s"]
    header = ["Model", "Triangles", "First PNG, s", "Warm PNG, s", *peer_columns, "Same depth"]
    print_table(header, (measure(name, scene) for name, scene in scenes(corpus)))
