"""How often marks get their true fate: `python -m benchmarks.carrying [--seed N] [--corpus FOLDER]`.

Seeded revision pairs are carried as STEP, as STL and from STEP to STL. A false pass is a requirement that the true
part misses by 0.002 mm and that passes all the same, or a "keep" that passes on what changed or moved. For a folder
of STEP files, a hole of each part is widened, and every other part is also turned. Last, 100 marks are timed.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_Transform
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.TopLoc import TopLoc_Location

from benchmarks.harness import print_table, verdict
from benchmarks.meshes import lumpy_torus, write_mesh
from meshcue.contract.errors import MeshCueError
from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.areas import triangle_areas
from models3d.geometry.brep.shapes import from_bytes, matrix_of
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import features_of
from models3d.geometry.placements import place_points
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.tasks import comparing, scenes
from models3d.tasks.carrying import carry, matching_of
from tests.cad_builder import cut, cylinder, moved, write_step
from tests.designs.building import read, write_stl
from tests.revisions.scoring import ROUTES, Case, score, score_pair
from tests.revisions.storing import place, side

LEAST_TRUE, MOST_WRONG, MOST_SECONDS = 0.98, 0.005, 3
PARTS_A_FILE, MARKS_A_PART = 3, 20

Scores = tuple[dict[str, Counter[str]], list[str]]


def report(title: str, results: Iterable[Scores]) -> bool:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for counts, faults in results:
        for route, count in counts.items():
            totals[route].update(count + Counter(pairs=1))
        for fault in faults:
            print(fault, flush=True)
    rows, met = [], []
    for route, total in totals.items():
        shares = [total[name] / total["marks"] for name in ("true", "wrong", "nearest true", "nearest wrong")]
        met.append(shares[0] >= LEAST_TRUE and shares[1] <= MOST_WRONG and not total["false passes"])
        percents = [f"{share:.2%}" for share in shares]
        rows.append(
            [
                route,
                total["pairs"],
                total["marks"],
                *percents[:2],
                total["false passes"],
                *percents[2:],
                verdict(met[-1]),
            ]
        )
    header = [
        title,
        "Pairs",
        "Marks",
        "True fate",
        "Wrong feature",
        "False passes",
        "Nearest point: true",
        "wrong",
        "Target",
    ]
    print_table(header, rows)
    return all(met)


def corpus(source: Path, folder: Path) -> Iterator[Scores]:
    number = 0
    for path in sorted(path for path in source.rglob("*") if path.suffix.lower() in (".step", ".stp")):
        try:
            meshes = [mesh for mesh in read(path).meshes if mesh.brep]
        except MeshCueError as error:
            print(f"skipped: {error}")
            continue
        for index, mesh in enumerate(sorted(meshes, key=lambda mesh: -len(mesh.triangles))[:PARTS_A_FILE]):
            if not (cases := _edited(mesh, folder, is_turned=bool(number % 2))):
                continue
            number += 1
            counts, lines = {}, []
            for route, (old, new) in ROUTES.items():
                sides = side(folder / f"old.{old}", units="mm"), side(folder / f"new.{new}", units="mm")
                counts[route], faults = score(*sides, cases)
                lines += [f"{route} {path.name} {index} {fault}" for fault in faults]
            yield counts, lines


def _edited(mesh: Mesh, folder: Path, *, is_turned: bool) -> list[Case]:
    """Writes both versions. Marks are on the widened hole, and on other features well away from it."""
    assert mesh.brep
    scene, shape = Scene([mesh], [Part("", 0)]), from_bytes(mesh.brep)
    features = features_of(scene, 0)
    holes = [one for one in features if one.kind == "hole" and one.through and len(one.dimensions) == 2]
    if not holes:
        return []
    hole = min(holes, key=lambda one: one.dimensions["diameter"])
    assert hole.center is not None and hole.axis is not None  # noqa: PT018
    diameter, depth = 1.1 * hole.dimensions["diameter"], hole.dimensions["depth"]
    edited = cut(shape, cylinder(diameter, 1.02 * depth, hole.center - 0.51 * depth * hole.axis, hole.axis))
    if not BRepCheck_Analyzer(edited).IsValid():
        return []
    motion = moved(30, -20, 10, 50, (1, 2, 3)) if is_turned else moved()
    for name, version, sides in (
        ("old", shape, 24),
        ("new", BRepBuilderAPI_Transform(edited, motion, True).Shape(), 36),
    ):
        write_step(folder / f"{name}.step", version)
        write_stl(folder / f"{name}.stl", version, sides, 0.1)
    matrix, wall = matrix_of(TopLoc_Location(motion)), _spot_on(scene, hole)
    foot = hole.center + (wall - hole.center) @ hole.axis * hole.axis
    cases = [Case("hole", wall, {"changed"}, place_points(matrix, foot + 1.1 * (wall - foot)), {"diameter": diameter})]
    others = [one for one in features if one.area > 1e-4 * one.part_size**2 and one is not hole]
    for feature in others[:: len(others) // MARKS_A_PART + 1]:
        if np.linalg.norm((point := _spot_on(scene, feature)) - hole.center) > depth + 2 * diameter:
            cases.append(
                Case(feature.kind, point, {"moved" if is_turned else "unchanged"}, place_points(matrix, point))
            )
    return cases


def _spot_on(scene: Scene, feature: PlacedFeature) -> np.ndarray:
    mesh = scene.meshes[0]
    largest = feature.triangles[triangle_areas(mesh.vertices, mesh.triangles[feature.triangles]).argmax()]
    return np.array(place_of(scene, Anchor(0, int(largest), (1 / 3, 1 / 3, 1 / 3))).point)


def timed(folder: Path) -> bool:
    """From stored artifacts, with nothing in memory. The second version is remeshed, with a bump."""
    random = np.random.default_rng(0)
    before, after = lumpy_torus(600_000), lumpy_torus(610_000)
    after[0][:, 2] += 0.5 * np.exp(-(((after[0] - (35, 0, 14)) / 6) ** 2).sum(axis=1))
    source, target = (
        side(write_mesh(folder / f"{name}.stl", *mesh)) for name, mesh in (("old", before), ("new", after))
    )
    marks = [[place(source, point)] for point in before[0][before[1][random.choice(len(before[1]), 100)]].mean(axis=1)]
    scenes._recent.clear()
    scenes._alive.clear()
    # A worker has its libraries loaded before it is given work.
    import_module("models3d.tasks.carriers.marks")
    times = [time.perf_counter()]
    matching_of(source, target)
    times.append(time.perf_counter())
    statuses = Counter(result.status for result in carry(source, target, marks))
    times.append(time.perf_counter())
    comparing.compare(comparing.Order(source, target, "unspecified", (tuple(np.eye(4).ravel().tolist()),)))
    times.append(time.perf_counter())
    total = times[-1] - times[0]
    row = [*(f"{seconds:.2f} s" for seconds in np.diff(times)), dict(statuses), verdict(total < MOST_SECONDS)]
    print_table(
        ["Load and match, 600k triangles", "Carry 100 marks", "Compare", "Fates", f"Under {MOST_SECONDS} s"], [row]
    )
    return total < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--corpus", type=Path, help="a folder that holds STEP files")
    parser.add_argument("--untimed", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["MESHCUE_HOME"], folder = name, Path(name)
        pairs = (score_pair(options.seed, number, folder) for number in range(options.pairs))
        met = not options.pairs or report(f"Seed {options.seed}", pairs)
        met &= not options.corpus or report("Corpus", corpus(options.corpus, folder))
        met &= options.untimed or timed(folder)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
