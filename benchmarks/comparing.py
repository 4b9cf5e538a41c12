"""How fast and how right comparing is: `python -m benchmarks.comparing [--seed N] [--parts N] [--corpus FOLDER]`.

Set OPENBLAS_NUM_THREADS=1, as the server does. Times are CPU seconds in one process, from scenes that nothing has
searched yet. For a folder of STEP files, the first shapes of each are compared with coarse STL files of themselves.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.harness import print_table, verdict
from benchmarks.meshes import lumpy_torus
from meshcue.contract.errors import MeshCueError
from models3d.geometry.brep.shapes import from_bytes
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.skins import Skin
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import cut, cylinder
from tests.designs.building import build, read
from tests.designs.drawing import draw
from tests.geometry.comparing.cases import compare, saved, study
from tests.geometry.meshes import alone, placement

TRIANGLES = 600_000
# Half of the 3 s that it shares with carrying 100 marks.
TARGET_SECONDS = 1.5
TARGET_RATIO = 20
PEER_POINTS = 2_000
SIDES = (12, 16, 24, 36, 64)


def torus(triangles: int = TRIANGLES, bump: float = 0) -> Mesh:
    vertices, faces = lumpy_torus(triangles)
    vertices[:, 2] += bump * np.clip(2 - np.linalg.norm(vertices - (35, 0, 14), axis=1) / 3, 0, 1)
    return Mesh(vertices, faces.astype(np.int32))


def assembly(bump: float) -> Scene:
    meshes = [torus(3_000 + 200 * index, bump * (index == 0)) for index in range(60)]
    return Scene(meshes, [Part(f"p{index}", index, placement(move=(120 * index, 0, 0))) for index in range(60)])


def speed() -> Iterator[list[object]]:
    cases: dict[str, Callable[[], tuple[Scene, Scene]]] = {
        "600k triangles, a 0.2 bump": lambda: (alone(torus()), alone(torus(bump=0.2))),
        "600k triangles, remeshed and a 0.2 bump": lambda: (alone(torus()), alone(torus(610_000, 0.2))),
        "60 parts with 530k triangles, one edited": lambda: (assembly(0), assembly(2)),
    }
    for name, scenes in cases.items():
        old, new = scenes()
        start = time.process_time()
        changes = compare(old, new).changes
        seconds = time.process_time() - start
        yield [name, f"{seconds:.2f}", len(changes), verdict(seconds < TARGET_SECONDS and len(changes) == 1)]


def deviation() -> Iterator[list[object]]:
    """At every vertex, building the search included. The peer's time a point is taken on a sample, without its own."""
    old, new = torus(), torus(610_000, 0.2)
    sides = study(alone(old), alone(new))
    start = time.process_time()
    skin = Skin(sides.new)
    users = np.empty(len(skin.vertices), np.intp)
    users[skin.triangles] = np.arange(len(skin.triangles))[:, None]
    values = Gauge.between(skin, Skin(sides.old)).measure(users, skin.vertices).values
    ours = time.process_time() - start
    peer, rows = trimesh.Trimesh(old.vertices, old.triangles, process=False), slice(0, None, len(values) // PEER_POINTS)
    trimesh.proximity.closest_point(peer, skin.vertices[:1])
    start = time.process_time()
    distances = trimesh.proximity.closest_point(peer, skin.vertices[rows])[1]
    theirs = (time.process_time() - start) * len(values) / len(distances)
    difference = np.abs(np.abs(values[rows]) - distances).max()
    ratio = theirs / ours
    yield [
        len(values),
        f"{ours:.2f}",
        f"{theirs:.1f}",
        f"{ratio:.0f}x",
        f"{difference:.1g}",
        verdict(ratio >= TARGET_RATIO),
    ]


def seeded(folder: Path, first: int, count: int) -> Iterator[list[object]]:
    same = found = 0
    for seed in range(first, first + count):
        shape, sides = build(draw(seed))[0], SIDES[seed % len(SIDES)]
        before = saved(folder, shape, SIDES[(seed + 2) % len(SIDES)] if seed % 2 else None)
        same += not compare(before, saved(folder, shape, sides)).changes
        corners = before.meshes[0].vertices[before.meshes[0].triangles].astype(float)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        largest = np.linalg.norm(normals, axis=1).argmax()
        pose = before.parts[0].placement
        axis = pose[:3, :3] @ normals[largest] / np.linalg.norm(normals[largest])
        spot = pose[:3, :3] @ corners[largest].mean(axis=0) + pose[:3, 3]
        changes = compare(before, saved(folder, cut(shape, cylinder(2, 1, spot - 0.2 * axis, axis)), sides)).changes
        found += len(changes) == 1 and abs(changes[0].distance - 0.2) < 0.01
    yield ["Meshed again: no change", same, count]
    yield ["Meshed again, with a Ø2 dimple 0.2 deep: that change alone", found, count]


def real(folder: Path, corpus: Path) -> Iterator[list[object]]:
    same = count = 0
    for path in sorted(path for path in corpus.rglob("*") if path.suffix.lower() in (".step", ".stp")):
        try:
            meshes = read(path).meshes if path.stat().st_size < 1_000_000 else []
        except MeshCueError:
            continue
        for mesh in meshes[:2]:
            if mesh.brep:
                coarse = saved(folder, from_bytes(mesh.brep), SIDES[count % len(SIDES)])
                same, count = same + (not compare(alone(mesh), coarse).changes), count + 1
    yield ["Real shapes against their STL: no change", same, count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1_000)
    parser.add_argument("--parts", type=int, default=40)
    parser.add_argument("--corpus", type=Path)
    arguments = parser.parse_args()
    print_table(["Comparing", "CPU s", "Changes", f"One, under {TARGET_SECONDS} s"], speed())
    print_table(["Points", "CPU s", "trimesh", "Ratio", "Largest difference", f"{TARGET_RATIO}x"], deviation())
    with tempfile.TemporaryDirectory() as name:
        rows = list(seeded(Path(name), arguments.seed, arguments.parts))
        rows += real(Path(name), arguments.corpus) if arguments.corpus else []
    print_table(["Case", "Right", "Of"], rows)


if __name__ == "__main__":
    main()
