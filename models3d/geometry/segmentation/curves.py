"""The search for curved surfaces: whole smooth regions first, then ever smaller seeds among what is left."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.groups import Groups, where
from models3d.geometry.segmentation.hypotheses import CURVED, fit_seeds
from models3d.geometry.segmentation.seeds import as_seeds, connected_sets, small_sets
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.segmentation.spreading import FREE, spread
from models3d.geometry.topology import Indices

_ROUNDS = 8
_UNLIKENESS = (np.inf, 1.0, 0.3, 0.01)
"""Logarithms of the ratio between neighbours' areas."""


@dataclass(eq=False)
class Curves:
    kinds: Indices
    """Into CURVED, for each shape."""
    shapes: Floats
    owners: Indices
    """For each facet of the sheet, its shape or FREE."""

    def facet_kinds(self) -> Indices:
        return np.append(self.kinds, np.int32(FREE))[self.owners]

    def owners_of_kind(self, kind: int) -> Indices:
        return np.where(self.facet_kinds() == kind, self.owners, np.int32(FREE))


def find_curves(sheet: Sheet) -> Curves:
    curves = Curves(np.empty(0, dtype=np.int32), np.empty((0, 8)), np.full(len(sheet), FREE, dtype=np.int32))
    if not len(sheet.smooth.members):
        return curves
    # Seeded, so that a mesh is always cut the same way.
    random = np.random.default_rng(0)
    marks = random.integers(1 << 24, size=len(sheet), dtype=np.int32)
    tried: set[int] = set()
    for attempt in range(_ROUNDS):
        is_free = curves.owners == FREE
        levels = connected_sets(sheet, is_free, _UNLIKENESS if attempt else _UNLIKENESS[:1])
        if attempt > 1:
            levels += small_sets(sheet, is_free, random)
        if attempt:
            levels += connected_sets(sheet, _in_bands(sheet, curves), _UNLIKENESS[:1])
        _claim(sheet, curves, as_seeds(levels, tried, marks, random))
        if attempt > 1 and np.array_equal(is_free, curves.owners == FREE):
            break
    return curves


def _in_bands(sheet: Sheet, curves: Curves) -> NDArray[np.bool_]:
    """The facets of cones that continue each other smoothly, as the rows of a sphere or a torus do."""
    is_cone = curves.facet_kinds() == CURVED.index("cone")
    inner, others = sheet.smooth.expand(where(is_cone))
    inner = curves.owners[is_cone][inner]
    return np.isin(curves.owners, inner[is_cone[others] & (curves.owners[others] != inner)])


def _claim(sheet: Sheet, curves: Curves, seeds: Groups) -> None:
    if not len(seeds.sizes):
        return
    for kind, fitted, starts in fit_seeds(sheet, seeds):
        rank = CURVED.index(kind)
        # One row of a torus is a true cone, so the richer kind takes what the simpler one had.
        shapes, owners = spread(sheet, kind, starts, *seeds.expand(fitted), curves.facet_kinds() <= rank)
        taken = owners >= 0
        used, numbers = np.unique(owners[taken], return_inverse=True)
        curves.owners[taken] = numbers + len(curves.shapes)
        curves.shapes = np.concatenate([curves.shapes, shapes[used]])
        curves.kinds = np.append(curves.kinds, np.full(len(used), rank, dtype=np.int32))
