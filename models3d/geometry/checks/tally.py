"""Findings that are a count: of faults on meshes, or against a budget."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, counted
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Mesh


@dataclass(frozen=True, eq=False)
class Faults:
    count: int
    points: Floats
    """(k, 3) in the mesh's frame."""
    weights: NDArray[np.number] | None = None
    """Without them the points are equally bad, and a few are taken from all along the list."""


def tally(subject: Subject, faults_of: Callable[[Mesh], Faults | None], noun: str, detail: str = "") -> Finding:
    total, spots = 0, []
    for part, mesh in subject.meshes.items():
        if (faults := faults_of(mesh)) is None or not faults.count:
            continue
        total += faults.count
        rows: Iterable[int] = range(0, len(faults.points), -(-len(faults.points) // MOST_PLACES))
        weights = faults.weights
        if weights is not None:
            rows = np.argsort(-weights, kind="stable")[:MOST_PLACES].tolist()
        for rank, row in enumerate(rows):
            weight = faults.count / (rank + 1) if weights is None else float(weights[row])
            spots.append(subject.spot(part, faults.points[row], weight))
    message = f"{counted(total, noun)}{detail}." if total else f"No {noun}."
    return Finding(total > 0, message, total, 0, places=subject.places(spots))


def budget(subject: Subject, by_part: Mapping[int, int], limit: int, noun: str) -> Finding:
    total = sum(by_part.values())
    heaviest = sorted(by_part, key=lambda part: -by_part[part])[: MOST_PLACES if total > limit else 0]
    places = subject.places(subject.spot_on(part, 0, by_part[part], by_part[part]) for part in heaviest)
    return Finding(total > limit, f"{counted(total, noun)}.", total, limit, places=places)
