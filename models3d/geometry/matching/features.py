"""Which feature of a part is which of its next version.

Features that stayed are paired first, so that a deleted hole can never take its neighbour. The rest are paired only
where one choice is clearly the best.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from models3d.geometry.box_tree import norms
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import features_of
from models3d.geometry.matching.bodies import Body
from models3d.geometry.matching.outlines import Outline, differences, outline_of
from models3d.geometry.matching.pairs import Pair
from models3d.geometry.placements import Floats

# How many times farther the next choice must be.
_MARGIN = 2
_PARALLEL = np.cos(np.radians(1))
_LEANING = np.cos(np.radians(25))


@dataclass(frozen=True, eq=False)
class FeaturePair:
    old: PlacedFeature | None
    """None for one that was added."""
    new: PlacedFeature | None
    """None for one that was removed, or that may have become any of several."""
    changes: dict[str, tuple[float | None, float | None]]
    """The dimensions that differ, before and after, both in the new file's units."""
    shift: Floats
    """(3,) how it moved on its part, in the new file's frame; zero for one that stayed."""


@dataclass(frozen=True, eq=False)
class _Table:
    """(old, new) arrays about outlines of one family."""

    old: Sequence[Outline]
    new: Sequence[Outline]
    cosines: Floats
    distances: Floats
    equal: NDArray[np.bool_]
    reach: Floats
    """How near two centres are when the features overlap."""


_Stage = Callable[[_Table], list[tuple[int, int]]]
_known: WeakKeyDictionary[Pair, list[FeaturePair]] = WeakKeyDictionary()


def match_features(pair: Pair) -> list[FeaturePair]:
    """Every feature of both bodies, once."""
    if pair not in _known:
        families: dict[object, tuple[list[Outline], list[Outline]]] = defaultdict(lambda: ([], []))
        for side, (body, transform) in enumerate(((pair.old, pair.transform), (pair.new, np.eye(4)))):
            for feature in _features_on(body):
                outline = outline_of(feature, body, transform, pair.error)
                families[outline.family][side].append(outline)
        old_box, new_box = [_bounds([family[side] for family in families.values()]) for side in (0, 1)]
        stages: list[_Stage] = [_untouched, _in_place, _moved, _nearby, partial(_with_sides, old_box, new_box)]
        _known[pair] = [
            found for old, new in families.values() for found in _within_family(old, new, stages, pair.growth)
        ]
    return _known[pair]


def feature_pair(before: Outline, after: Outline, growth: float) -> FeaturePair:
    return FeaturePair(before.feature, after.feature, differences(before, after, growth), before.shift_to(after))


def _features_on(body: Body) -> list[PlacedFeature]:
    return [feature for feature in features_of(body.scene, body.part) if body.holds(feature.triangle)]


def _bounds(families: Sequence[list[Outline]]) -> Floats:
    points = np.vstack([outline.points for family in families for outline in family] or [np.zeros(3)])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _within_family(old: list[Outline], new: list[Outline], stages: list[_Stage], growth: float) -> list[FeaturePair]:
    found = []
    for stage in stages:
        couples = stage(_table(old, new)) if old and new else []
        found += [feature_pair(old[row], new[column], growth) for row, column in couples]
        rows, columns = {row for row, _ in couples}, {column for _, column in couples}
        old = [outline for row, outline in enumerate(old) if row not in rows]
        new = [outline for column, outline in enumerate(new) if column not in columns]
    found += [FeaturePair(outline.feature, None, {}, np.zeros(3)) for outline in old]
    return found + [FeaturePair(None, outline.feature, {}, np.zeros(3)) for outline in new]


def _table(old: Sequence[Outline], new: Sequence[Outline]) -> _Table:
    cosines = np.array([one.axis for one in old]) @ np.array([one.axis for one in new]).T
    has_axis = np.outer([one.axis.any() for one in old], [one.axis.any() for one in new])
    cosines = np.where(has_axis, cosines if old[0].is_flat else np.abs(cosines), 1)
    sizes = cdist([one.signature for one in old], [one.signature for one in new], "chebyshev")
    distances = np.asarray(cdist([one.centre for one in old], [one.centre for one in new]), np.float64)
    reach = np.add.outer([one.girth for one in old], [one.girth for one in new]) / 2
    return _Table(old, new, cosines, distances, sizes < 1, reach)


def _clear_choices(costs: Floats, margin: float) -> list[tuple[int, int]]:
    """Where the least of a row is also that of its column, and nothing else in either comes near."""
    found = []
    for row, column in enumerate(costs.argmin(axis=1).tolist()):
        limit = costs[row, column] * margin
        if np.isfinite(limit) and (costs[row] <= limit).sum() == (costs[:, column] <= limit).sum() == 1:
            found.append((row, column))
    return found


def _untouched(table: _Table) -> list[tuple[int, int]]:
    fits = table.equal & (table.cosines > _PARALLEL) & (table.distances < 0.02 * table.reach)
    return _clear_choices(np.where(fits, table.distances, np.inf), 1)


def _in_place(table: _Table) -> list[tuple[int, int]]:
    """On the same axis or plane as before, with other sizes."""
    costs = np.full(table.distances.shape, np.inf)
    extents = np.add.outer([norms(one.extent) for one in table.old], [norms(one.extent) for one in table.new])
    for row, column in np.argwhere((table.cosines > _PARALLEL) & (table.distances <= extents / 2)):
        before, after = table.old[row], table.new[column]
        if before.shares_place(after) and (overlap := before.overlap(after)) > 0.1:
            costs[row, column] = 1 / overlap
    return _clear_choices(costs, 1)


def _moved(table: _Table) -> list[tuple[int, int]]:
    """Equal features elsewhere. A pattern that kept its count is judged from its own middle."""
    fits, found = table.equal & (table.cosines > _PARALLEL), []
    for columns in {tuple(np.flatnonzero(row).tolist()) for row in fits} - {()}:
        rows = np.flatnonzero(fits[:, columns].any(axis=1))
        if np.count_nonzero(fits[rows].any(axis=0)) != len(columns) or not fits[rows][:, columns].all():
            continue
        before = np.array([table.old[row].centre for row in rows.tolist()])
        after = np.array([table.new[column].centre for column in columns])
        if len(before) == len(after):
            before, after = before - before.mean(axis=0), after - after.mean(axis=0)
        margin = _MARGIN if len(before) == len(after) else 2 * _MARGIN
        found += [(int(rows[row]), columns[column]) for row, column in _clear_choices(cdist(before, after), margin)]
    return found


def _nearby(table: _Table) -> list[tuple[int, int]]:
    """Changed and displaced, but still over its old place or close beside it."""
    costs = np.full(table.distances.shape, np.inf)
    for row, column in np.argwhere(table.cosines > _LEANING):
        before, after = table.old[row], table.new[column]
        distance, reach = table.distances[row, column], table.reach[row, column]
        if not before.is_flat:
            is_alike = before.feature.through == after.feature.through and 0.5 < after.girth / before.girth < 2
            aside = max(reach, min(2.5 * reach, 0.12 * after.feature.part_size)) if is_alike else reach
            if distance < 3 * max(reach, norms(before.extent)) and norms(before.offset_to(after)) < aside:
                costs[row, column] = distance / reach + 0.1
        elif distance < norms(before.extent) + 0.3 * before.feature.part_size:
            overlap, offset = before.overlap(after), abs(float((after.centre - before.centre) @ before.axis))
            if overlap > 0.2:
                costs[row, column] = (1.1 - overlap) * (offset + 0.02 * before.feature.part_size)
    return _clear_choices(costs, _MARGIN)


def _with_sides(old_box: Floats, new_box: Floats, table: _Table) -> list[tuple[int, int]]:
    """Changed, and taken along as the part was resized: as far from one side as before, or in proportion."""
    costs = np.full(table.distances.shape, np.inf)
    low, high = new_box - old_box
    for row, before in enumerate(table.old):
        if before.is_flat or not before.axis.any():
            continue
        shares = (before.centre - old_box[0]) / np.maximum(old_box[1] - old_box[0], 1e-300)
        expected = before.centre + np.array([low, high, (low + high) / 2, low + shares * (high - low)])
        for column in np.flatnonzero(table.cosines[row] > _PARALLEL).tolist():
            after = table.new[column]
            is_alike = (before.feature.kind, before.feature.through) == (after.feature.kind, after.feature.through)
            miss = norms(np.abs(expected - after.centre).min(axis=0)) / table.reach[row, column]
            if is_alike and 0.5 < after.girth / before.girth < 2 and miss < 1:
                costs[row, column] = miss + 0.1
    return _clear_choices(costs, _MARGIN)
