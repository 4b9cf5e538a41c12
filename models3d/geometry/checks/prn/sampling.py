"""Points all over a piece. Every triangle has one, so small details are seen, and a large triangle has many."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.checks.prn.pieces import Piece, solid_pieces
from models3d.geometry.checks.shells import Mask, patch_labels
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats
from models3d.geometry.rendering.ragged import spread

_CELLS = 40_000
_FEWEST_CELLS = 200
_FINEST_CELL = 0.25
"""Square millimetres."""
_MOST_SAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class Samples:
    triangles: Rows
    points: Floats
    normals: Floats
    areas: Floats
    """Of the surface that each stands for."""
    reach: int = 0
    """How many rings of triangles may lie between a sample and the next."""

    def only(self, rows: Rows | Mask) -> "Samples":
        return Samples(self.triangles[rows], self.points[rows], self.normals[rows], self.areas[rows], self.reach)

    def patches(self, piece: Piece, rows: Rows, least_area: float) -> list[Rows]:
        """Those rows, grouped by connected surface."""
        if not len(rows):
            return []
        chosen = np.zeros(len(piece.areas), bool)
        chosen[self.triangles[rows]] = True
        labels = patch_labels(piece.neighbours, chosen, self.reach)[self.triangles[rows]]
        large = np.bincount(labels, self.areas[rows])[labels] >= least_area
        kept = rows[large]
        return [kept[group] for group in groups(labels[large])]

    def middle(self, rows: Rows) -> int:
        return int(rows[norms(self.points[rows] - np.average(self.points[rows], 0, self.areas[rows])).argmin()])


def divisions_of(piece: Piece, piece_count: int) -> NDArray[np.uint8]:
    cell = max(float(piece.areas.sum()) / max(_CELLS / piece_count, _FEWEST_CELLS), _FINEST_CELL)
    return np.asarray(np.ceil(np.sqrt(piece.areas / cell)).clip(1, 255), np.uint8)


def cell_samples(piece: Piece, divisions: NDArray[np.uint8], most: float = np.inf) -> Samples:
    """The middles of the cells, in the order of a map. Past `most`, a seeded choice by both count and area."""
    counts = divisions.astype(np.intp) ** 2
    triangles, cells = spread(np.zeros(len(counts), np.intp), counts)
    areas, reach = (piece.areas / counts)[triangles], 0
    if len(cells) > most:
        chances = np.minimum(most / 2 * (1 / len(cells) + areas / areas.sum()), 1)
        kept = np.flatnonzero(np.random.default_rng(0).random(len(cells)) < chances)
        reach = int(np.ceil(np.sqrt(len(cells) / most)))
        triangles, cells, areas = triangles[kept], cells[kept], areas[kept] / chances[kept]
    across = divisions[triangles].astype(np.float64)
    row = np.floor(across - np.sqrt(across**2 - cells))
    column, upper = np.divmod(cells - row * (2 * across - row), 2)
    u, v = ((np.array([column, row]) + (1 + upper) / 3) / across)[..., None]
    a, b, c = piece.vertices.take(piece.triangles.take(triangles, axis=0).T, axis=0)
    return Samples(triangles, a + u * (b - a) + v * (c - a), piece.normals.take(triangles, axis=0), areas, reach)


def samples_of(subject: Subject) -> dict[Piece, Samples]:
    pieces = subject.shared(solid_pieces)[0]
    found = {piece: cell_samples(piece, divisions_of(piece, len(pieces)), _MOST_SAMPLES) for piece in pieces}
    return {piece: every.only((every.areas > 0) & (every.points[:, 2] > -1e-6)) for piece, every in found.items()}
