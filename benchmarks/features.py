"""How often features are recognised rightly: `python -m benchmarks.features [--seed N] [--corpus FOLDER]`.

Seeded parts are checked as STEP and as STL, and a part counts only if all of its features are right. For a folder of
STEP files, each hole that the B-rep has is looked for in an STL export of its part.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from meshcue.contract.errors import MeshCueError
from models3d.geometry.brep.shapes import from_bytes
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import features_of
from models3d.geometry.features.wording import text_of
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import write_step
from tests.designs.building import build, pose, read, write_stl
from tests.designs.checking import faults
from tests.designs.drawing import draw

# For each format: the relative tolerance, and the share of parts that must be right.
TARGETS = {"STEP": (1e-6, 1.0), "STL": (0.005, 0.98)}
CORPUS_TARGET = 0.95
SIDES = (12, 16, 24, 36, 64)
DEFLECTIONS = (1, 0.1, 0.02)


def seeded(seed: int, count: int, formats: list[str], folder: Path) -> bool:
    right: Counter[str] = Counter()
    for number in range(count):
        design, sides, deflection = draw((seed, number)), SIDES[number % 5], DEFLECTIONS[number % 3]
        shape, expected = build(design)
        for name in formats:
            if name == "STEP":
                path = write_step(folder / "part.step", shape)
            else:
                path = write_stl(folder / "part.stl", shape, sides, deflection)
            found = faults(read(path), expected, pose(design), TARGETS[name][0])
            right[name] += not found
            if found:
                made_of = ", ".join([design.edges, *(detail.kind for detail in design.details)])
                print(f"{name} {number} ({sides} sides, {deflection}; {made_of})", *found, sep="\n    ")
    for name in formats:
        print(f"{name}: {right[name]} of {count} parts right to {TARGETS[name][0]:g}, seed {seed}")
    return all(right[name] >= TARGETS[name][1] * count for name in formats)


def corpus(source: Path, folder: Path) -> bool:
    agreed = total = invented = 0
    for path in sorted(path for path in source.rglob("*") if path.suffix.lower() in (".step", ".stp")):
        try:
            scene = read(path)
        except MeshCueError as error:
            print(f"skipped: {error}")
            continue
        for index, mesh in enumerate(scene.meshes):
            if mesh.brep is None or not (exact := _holes(mesh)):
                continue
            fitted = _holes(read(write_stl(folder / "part.stl", from_bytes(mesh.brep), 24, 0.1)).meshes[0])
            for hole in exact:
                nearest = min(fitted, key=lambda other: np.linalg.norm(other.center - hole.center), default=None)
                if nearest and _agree(hole, nearest):
                    agreed += 1
                else:
                    saw = nearest and f"`{text_of(nearest)}` at {nearest.center.round(2)}"
                    print(f"{path.name} mesh {index}: `{text_of(hole)}` at {hole.center.round(2)}; nearest {saw}")
            total, invented = total + len(exact), invented + max(len(fitted) - len(exact), 0)
    print(f"Corpus: meshes agree on {agreed} of {total} holes, and have {invented} more than their B-reps")
    return agreed >= CORPUS_TARGET * total > 0


def _holes(mesh: Mesh) -> list[PlacedFeature]:
    return [feature for feature in features_of(Scene([mesh], [Part("", 0)]), 0) if feature.kind == "hole"]


def _agree(exact: PlacedFeature, fitted: PlacedFeature) -> bool:
    tolerance, sizes = TARGETS["STL"][0], exact.dimensions
    return (
        (exact.through, set(sizes)) == (fitted.through, set(fitted.dimensions))
        and all(abs(fitted.dimensions[name] - value) <= tolerance * value for name, value in sizes.items())
        and np.linalg.norm(exact.center - fitted.center) <= tolerance * max(sizes["diameter"], sizes["depth"])
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parts", type=int, default=200)
    parser.add_argument("--formats", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    parser.add_argument("--corpus", type=Path, help="a folder that holds STEP files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = not options.parts or seeded(options.seed, options.parts, options.formats, Path(folder))
        met &= not options.corpus or corpus(options.corpus, Path(folder))
    print(f"Targets {'met' if met else 'missed'}, in {time.process_time():.0f} s of processor time")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
