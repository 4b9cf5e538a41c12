"""Points all over a piece. Every triangle has one, so small details are seen, and a large triangle has many."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.checks.prn.pieces import Piece, solid_pieces
from models3d.geometry.checks.shells import Mask, patch_labels
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import portions, spread

_CELLS = 40_000
_FEWEST_CELLS = 200
_FINEST_CELL = 0.25
"""Square millimetres."""
_MOST_SAMPLES = 100_000
_AT_ONCE = 1 << 16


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


def cell_samples(piece: Piece, divisions: NDArray[np.uint8]) -> Samples:
    """The middles of all cells, in the order of a map."""
    triangles, cells = map(np.concatenate, zip(*_cells(divisions), strict=True))
    return _middles(piece, divisions, triangles, cells, _areas(piece, divisions, triangles))


def cell_batches(piece: Piece, divisions: NDArray[np.uint8]) -> Iterator[Samples]:
    """The same, some at a time."""
    for triangles, cells in _cells(divisions):
        yield _middles(piece, divisions, triangles, cells, _areas(piece, divisions, triangles))


def _chosen_samples(piece: Piece, divisions: NDArray[np.uint8]) -> Samples:
    """Of many cells, a seeded choice by both count and area."""
    count, total = int(np.square(divisions, dtype=np.int32).sum()), piece.areas.sum()
    random, chosen, is_choice = np.random.default_rng(0), [], count > _MOST_SAMPLES
    for triangles, cells in _cells(divisions):
        areas = _areas(piece, divisions, triangles)
        chances = np.minimum(_MOST_SAMPLES / 2 * (1 / count + areas / total), 1) if is_choice else np.ones(len(cells))
        kept = random.random(len(cells)) < chances
        chosen.append((triangles[kept], cells[kept], areas[kept] / chances[kept]))
    triangles, cells, areas = map(np.concatenate, zip(*chosen, strict=True))
    reach = int(np.ceil(np.sqrt(count / _MOST_SAMPLES))) if is_choice else 0
    return replace(_middles(piece, divisions, triangles, cells, areas), reach=reach)


def _cells(divisions: NDArray[np.uint8]) -> Iterator[tuple[Rows, Rows]]:
    """Each cell's triangle, and its number there."""
    counts = divisions.astype(np.intp) ** 2
    for some in portions(counts, _AT_ONCE):
        triangles, cells = spread(np.zeros_like(counts[some]), counts[some])
        yield triangles + some.start, cells


def _areas(piece: Piece, divisions: NDArray[np.uint8], triangles: Rows) -> Floats:
    return np.asarray(piece.areas[triangles] / divisions[triangles].astype(np.float64) ** 2)


def _middles(piece: Piece, divisions: NDArray[np.uint8], triangles: Rows, cells: Rows, areas: Floats) -> Samples:
    across = divisions[triangles].astype(np.float64)
    row = np.floor(across - np.sqrt(across**2 - cells))
    column, upper = np.divmod(cells - row * (2 * across - row), 2)
    u, v = ((np.array([column, row]) + (1 + upper) / 3) / across)[..., None]
    a, b, c = piece.vertices.take(piece.triangles.take(triangles, axis=0).T, axis=0)
    return Samples(triangles, a + u * (b - a) + v * (c - a), piece.normals.take(triangles, axis=0), areas)


def samples_of(subject: Subject) -> dict[Piece, Samples]:
    pieces = subject.shared(solid_pieces)[0]
    found = {piece: _chosen_samples(piece, divisions_of(piece, len(pieces))) for piece in pieces}
    return {piece: every.only((every.areas > 0) & (every.points[:, 2] > -1e-6)) for piece, every in found.items()}
