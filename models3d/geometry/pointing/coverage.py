"""The contract's coverage as arrays: its runs and cells, and the area and bounds that they make."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.feedback.coverage import Cells, Patch
from models3d.geometry.anchors import Anchor, check_triangle, part_at
from models3d.geometry.box_tree import bounds_of, norms
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.ragged import spread
from models3d.geometry.scene import Scene

Integers = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Strips:
    """Stretches of cells, each within one row of one triangle. Row i of n has 2·(n - i) - 1 cells."""

    faces: Integers
    divisions: Integers
    rows: Integers
    firsts: Integers
    ends: Integers
    """One past the last cell, counted within the row."""

    def filled(self) -> "Strips":
        """Cut to their triangles, and without those that are then empty."""
        firsts, ends = np.maximum(self.firsts, 0), np.minimum(self.ends, 2 * (self.divisions - self.rows) - 1)
        return Strips(self.faces, self.divisions, self.rows, firsts, ends).only(firsts < ends)

    def only(self, kept: NDArray[np.bool_]) -> "Strips":
        return Strips(*(column[kept] for column in vars(self).values()))

    def weights(self) -> Floats:
        """(k, 4, 3): the barycentric corners of each strip, which is a trapezium."""
        along = np.stack([(self.firsts + 1) // 2, self.firsts // 2, (self.ends + 1) // 2, self.ends // 2], axis=1)
        second = (self.rows[:, None] + [0, 1, 0, 1]) / self.divisions[:, None]
        third = along / self.divisions[:, None]
        return np.stack([1 - second - third, second, third], axis=2)

    def cells(self) -> list[Cells]:
        """Strips must be in order of face and row."""
        runs = np.column_stack([2 * self.divisions * self.rows + self.firsts, self.ends - self.firsts])
        starts = np.flatnonzero(np.diff(self.faces, prepend=-1))
        return [
            Cells(face=int(self.faces[start]), divisions=int(self.divisions[start]), runs=own.ravel().tolist())
            for start, own in zip(starts, np.split(runs, starts[1:]), strict=False)
        ]


@dataclass(frozen=True, eq=False)
class Covered:
    area: float
    bounds: Floats
    middle: Anchor
    """A covered spot near the centre of the area."""


def runs_of(ascending: Integers) -> list[int]:
    starts = np.flatnonzero(np.diff(ascending, prepend=-2) != 1)
    runs: list[int] = np.column_stack([ascending[starts], np.diff(starts, append=len(ascending))]).ravel().tolist()
    return runs


def triangles_in(runs: Integers) -> Integers:
    """`runs` is a first triangle and a count, by turns."""
    return spread(runs[::2], runs[1::2])[1]


def covered(scene: Scene, part: int, patch: Patch) -> Covered | None:
    """In the file's frame. None where the patch holds nothing."""
    placed = part_at(scene, part)
    mesh, runs = scene.meshes[placed.mesh], np.array(patch.runs, np.int64)
    check_triangle(mesh, max([sum(patch.runs[-2:]) - 1, 0, *(cells.face for cells in patch.partial or ())]))
    whole = triangles_in(runs)
    taken = np.isin([cells.face for cells in patch.partial or ()], whole)
    strips = strips_of([cells for cells, is_whole in zip(patch.partial or (), taken, strict=True) if not is_whole])
    faces = np.concatenate([whole, strips.faces])
    if not len(faces):
        return None
    corners = place_points(placed.placement, mesh.vertices[mesh.triangles[faces].ravel()]).reshape(-1, 3, 3)
    areas = norms(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2
    count, weights = len(whole), strips.weights()
    areas[count:] *= (strips.ends - strips.firsts) / strips.divisions**2
    outlines = weights @ corners[count:]
    points = np.concatenate([corners[:count].reshape(-1, 3), outlines.reshape(-1, 3)])
    centres = np.concatenate([corners[:count].mean(axis=1), outlines.mean(axis=1)])
    nearest = int(norms(centres - np.average(centres, axis=0, weights=areas + 1e-300)).argmin())
    first, second, third = weights[nearest - count].mean(axis=0).tolist() if nearest >= count else (1 / 3,) * 3
    return Covered(float(areas.sum()), bounds_of(points), Anchor(part, int(faces[nearest]), (first, second, third)))


def strips_of(partial: list[Cells]) -> Strips:
    counts = [len(cells.runs) // 2 for cells in partial]
    faces = np.repeat(np.array([cells.face for cells in partial], np.int64), counts)
    divisions = np.repeat(np.array([cells.divisions for cells in partial], np.int64), counts)
    firsts, lengths = np.array([number for cells in partial for number in cells.runs], np.int64).reshape(-1, 2).T
    width, ends = 2 * divisions, np.minimum(firsts + lengths, 2 * divisions**2)
    spans = np.maximum((ends - 1) // width - firsts // width + 1, 0)
    run, rows = spread(firsts // width, spans)
    before = rows * width[run]
    return Strips(faces[run], divisions[run], rows, firsts[run] - before, ends[run] - before).filled()
