"""The search for curved surfaces: whole smooth regions first, then ever smaller seeds among what is left."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import Groups, mean_by, sum_by, where
from models3d.geometry.segmentation.hypotheses import CURVED, fit_seeds
from models3d.geometry.segmentation.seeds import FEWEST_FACETS, as_seeds, like_sets, regions, small_sets
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.segmentation.spreading import FREE, residuals, spread
from models3d.geometry.topology import Indices

_ROUNDS = 7
_FOCUSED_ROUNDS = 4


@dataclass(eq=False)
class Curves:
    kinds: Indices
    """Into CURVED, for each shape."""
    shapes: Floats
    owners: Indices
    """For each facet of the sheet, its shape or FREE."""

    def add(self, kind: Kind, shapes: Floats, owners: Indices) -> None:
        taken = owners >= 0
        used, numbers = np.unique(owners[taken], return_inverse=True)
        self.owners[taken] = numbers + len(self.shapes)
        self.shapes = np.concatenate([self.shapes, shapes[used]])
        self.kinds = np.append(self.kinds, np.full(len(used), CURVED.index(kind), dtype=np.int32))

    def facet_kinds(self) -> Indices:
        return np.append(self.kinds, np.int32(FREE))[self.owners]

    def owners_of_kind(self, kind: int) -> Indices:
        return np.where(self.facet_kinds() == kind, self.owners, np.int32(FREE))


def find_curves(sheet: Sheet, focus: Indices | None) -> Curves:
    """Given a `focus`, the slow search for what the first seeds miss keeps to those facets' surroundings."""
    curves = Curves(np.empty(0, dtype=np.int32), np.empty((0, 8)), np.full(len(sheet), FREE, dtype=np.int32))
    if not len(sheet.smooth.members):
        return curves
    # Seeded, so that a mesh is always cut the same way.
    random = np.random.default_rng(0)
    marks = random.integers(1 << 24, size=len(sheet), dtype=np.int32)
    tried: set[int] = set()
    _claim(sheet, curves, as_seeds(regions(sheet, curves.owners == FREE), tried, marks, random))
    compared = 0
    for attempt in range(_ROUNDS if focus is None else _FOCUSED_ROUNDS):
        is_open, before = _open_facets(sheet, curves, focus if attempt else None), len(curves.shapes)
        if is_open.any():
            levels = like_sets(sheet, is_open) + (small_sets(sheet, is_open, random) if attempt else [])
            _claim(sheet, curves, as_seeds(levels, tried, marks, random))
        if len(curves.shapes) > compared:
            bands, compared = _band_seeds(sheet, curves, compared), len(curves.shapes)
            _claim(sheet, curves, bands, CURVED[2:])
        if attempt and len(curves.shapes) == before:
            break
    if (is_open := _open_facets(sheet, curves, focus)).any():
        seeds = as_seeds(like_sets(sheet, is_open), set(), marks, random)
        _claim_loosely(replace(sheet, tolerance=sheet.facets.precision.slack), curves, seeds)
    return curves


def _open_facets(sheet: Sheet, curves: Curves, focus: Indices | None) -> NDArray[np.bool_]:
    """The free facets that have enough free ones around them to make a seed."""
    is_free = curves.owners == FREE
    if not is_free[sheet.smooth.members].any():
        return np.zeros(len(sheet), dtype=bool)
    (labels,) = regions(sheet, is_free)
    is_open = np.bincount(labels) >= FEWEST_FACETS
    if focus is not None:
        patches = np.where(is_free, labels, curves.owners + len(sheet))
        is_own = np.isin(patches, patches[focus])
        if not is_open[labels[focus]].any():
            is_own[sheet.second[is_own[sheet.first]]] = True
        is_open &= sum_by(labels, is_own, len(is_open)) > 0
    return np.asarray(is_open[labels])


def _band_seeds(sheet: Sheet, curves: Curves, since: int) -> Groups:
    """Each cylinder or cone with those that continue it smoothly, as the rows or columns of a torus do."""
    kinds, owners, count = curves.facet_kinds(), curves.owners, len(curves.shapes)
    is_ruled = (kinds != FREE) & (kinds <= CURVED.index("cone"))
    links = is_ruled[sheet.first] & is_ruled[sheet.second] & (sheet.turns < CREASE)
    runs = Groups.of_pairs(owners[sheet.first[links]], owners[sheet.second[links]], count)
    middles = where(runs.sizes >= 3)
    positions, bands = runs.expand(middles)
    positions, bands = runs.expand(middles[sum_by(positions, bands >= since, len(middles)) > 0])
    places, members = Groups.by_label(owners, count).expand(bands)
    return Groups.of_sorted(positions[places], members, 0)


def _claim_loosely(sheet: Sheet, curves: Curves, seeds: Groups) -> None:
    """For cylinders and cones whose edges a kernel left inexact. They must still fit far better than their chords."""
    for kind, fitted, starts in fit_seeds(sheet, seeds, CURVED[:2]):
        shapes, owners = spread(sheet, kind, starts, *seeds.expand(fitted), curves.owners == FREE)
        members = where(owners >= 0)
        sags = sheet.sag_and_facing(kind, shapes[owners[members]], members)[0]
        is_vague = 6 * residuals(sheet, kind, shapes, owners)[0] > mean_by(owners[members], sags, len(shapes))
        owners[members[is_vague[owners[members]]]] = FREE
        curves.add(kind, shapes, owners)


def _claim(sheet: Sheet, curves: Curves, seeds: Groups, kinds: tuple[Kind, ...] = CURVED) -> None:
    for kind, fitted, starts in fit_seeds(sheet, seeds, kinds):
        # One row of a torus is a true cone, so the richer kind takes what the simpler one had.
        held_by, rank = curves.facet_kinds(), CURVED.index(kind)
        may_take = (held_by == rank) | (held_by <= min(rank, CURVED.index("cone")))
        curves.add(kind, *spread(sheet, kind, starts, *seeds.expand(fitted), may_take))
