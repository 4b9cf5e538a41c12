"""Telling apart the edits of one region. A flat face that moves touches all that is on it or beside it.

Faces that moved equally far are one edit, such as the walls of a box. A hole, slot or boss is another, unless it has
only gone along with them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.comparing.edits import FeatureEdit
from models3d.geometry.comparing.regions import Points
from models3d.geometry.comparing.skins import Mask
from models3d.geometry.placements import Floats

Piece = tuple[Points, list[int]]
"""With the keys of its features."""

_SEPARATE = ("hole", "slot", "boss")
_ACROSS = ("diameter", "width")
# The ratio up to which two travels are the same.
_ALIKE = 1.02
_NONE = -1


@dataclass(frozen=True, eq=False)
class _Core:
    """The points that are surely one edit's. It also takes others that are near enough and no deeper."""

    keys: list[int]
    rows: Mask
    reach: float
    deepest: float


def parted(points: Points, features: dict[int, FeatureEdit], owners: dict[bool, Rows], spacing: float) -> list[Piece]:
    """`owners` has, for the new side and the old, each triangle's key in `features`, or -1."""
    on_new, on_old = (owners[side][points.under(new=side)] for side in (True, False))
    own, across = np.where(points.is_new, [on_new, on_old], [on_old, on_new])
    cores = _cores(features, np.abs(points.values), own, across)
    if len(cores) < 2:
        return [(points, list(features))]
    labels = _labels_of(points, cores, spacing)
    homes = {key: label for label, core in enumerate(cores) for key in core.keys}
    for key in features.keys() - homes:
        homes[key] = int(np.bincount(labels[(on_new == key) | (on_old == key)], minlength=1).argmax())
    return [
        (points.only(np.flatnonzero(labels == label)), [key for key in features if homes[key] == label])
        for label in range(len(cores))
    ]


def _labels_of(points: Points, cores: list[_Core], spacing: float) -> Rows:
    """For each point its core, else the first that takes it, else the nearest."""
    labels = np.full(len(points.values), _NONE)
    for label, core in enumerate(cores):
        labels[core.rows] = label
    sure = np.flatnonzero(labels != _NONE)
    for label, core in enumerate(cores):
        rows = np.flatnonzero((labels == _NONE) & (np.abs(points.values) <= core.deepest))
        tree = KDTree(points.points[core.rows], balanced_tree=False)
        gaps = tree.query(points.points[rows], distance_upper_bound=core.reach + 2 * spacing)[0]
        labels[rows[np.isfinite(gaps)]] = label
    left = labels == _NONE
    labels[left] = labels[sure[KDTree(points.points[sure], balanced_tree=False).query(points.points[left])[1]]]
    return labels


def _cores(features: dict[int, FeatureEdit], depths: Floats, own: Rows, across: Rows) -> list[_Core]:
    """Those of faces, the shortest travel first, and then the rest. No point is in two.

    `own` is the feature that each point lies on, and `across` the one nearest to it on the other side.
    """
    if not (steps := _steps(features)):
        return []
    directions = np.array([features[key].features.shift for _, keys in steps for key in keys])
    directions /= norms(directions)[:, None]
    alone, is_free = [], np.ones(len(depths), bool)
    for key, edit in features.items():
        if _stands_alone(edit, directions) and (rows := is_free & ((own == key) | (across == key))).any():
            alone.append(_Core([key], rows, float(np.hypot(depths[rows].max(), steps[-1][0])), np.inf))
            is_free &= ~rows
    faces = [
        _Core(keys, is_free & np.isin(own, keys) & (depths <= _ALIKE * travel), travel, _ALIKE * travel)
        for travel, keys in steps
    ]
    return [core for core in faces if core.rows.any()] + alone


def _travel(edit: FeatureEdit) -> float:
    """How far a flat face moved, in the common frame; 0 for anything else."""
    old, new = edit.features.old, edit.features.new
    is_flat = old and new and old.kind == new.kind == "plane"
    return float(norms(edit.features.shift) * edit.pair.new.frame[0, 0]) if is_flat else 0


def _stands_alone(edit: FeatureEdit, directions: Floats) -> bool:
    """It came, went, got wider or narrower, or moved in a direction in which no face did."""
    old, new, shift = edit.features.old, edit.features.new, edit.features.shift
    if not any(feature and feature.kind in _SEPARATE for feature in (old, new)):
        return False
    if old is None or new is None or any(name.endswith(_ACROSS) for name in edit.features.changes):
        return True
    along = directions.T @ np.linalg.lstsq(directions.T, shift, rcond=0.01)[0]
    return bool(norms(shift - along) > (_ALIKE - 1) * norms(shift))


def _steps(features: dict[int, FeatureEdit]) -> list[tuple[float, list[int]]]:
    """Each distance that faces moved, the shortest first, with their keys."""
    ranked = sorted((travel, key) for key, edit in features.items() if (travel := _travel(edit)))
    if not ranked:
        return []
    travels = np.array([travel for travel, _ in ranked])
    labels = np.cumsum(np.r_[False, travels[1:] > _ALIKE * travels[:-1]])
    return [(float(travels[rows].max()), [ranked[row][1] for row in rows]) for rows in groups(labels)]
