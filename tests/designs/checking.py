"""Holding what is recognised in a scene against what was designed."""

from collections import Counter

import numpy as np

from models3d.geometry.features.parts import feature_at, features_of
from models3d.geometry.features.wording import text_of
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.placements import place_points

_COUNTED = ("hole", "slot", "boss", "freeform")


def feature_near(scene, point):
    anchor, _ = nearest_anchor(scene, point)
    return feature_at(scene, anchor.part, anchor.face)


def faults(scene, expected, placement, tolerance):
    """A line for each feature that is missed, invented or further off than the relative `tolerance`."""
    found = []
    for wanted in expected:
        feature = feature_near(scene, place_points(placement, np.array(wanted.point)))
        if fault := _fault(feature, wanted, placement, tolerance):
            found.append(f"{wanted.kind} {_rounded(wanted.dimensions)}: {fault} in `{text_of(feature)}`")
    listed = Counter(feature.kind for feature in features_of(scene, 0))
    designed = Counter(wanted.kind for wanted in expected if not wanted.again)
    return found + [
        f"{listed[kind]} × {kind}, not {designed[kind]}" for kind in _COUNTED if listed[kind] != designed[kind]
    ]


def _fault(feature, wanted, placement, tolerance):
    if (feature.kind, feature.through, set(feature.dimensions)) != (
        wanted.kind,
        wanted.through,
        set(wanted.dimensions),
    ):
        return "another kind"
    for name, value in wanted.dimensions.items():
        if abs(feature.dimensions[name] - value) > tolerance * value:
            return f"{name} is {feature.dimensions[name]}"
    if wanted.center:
        away = np.linalg.norm(feature.center - place_points(placement, np.array(wanted.center)))
        if away > tolerance * max(value for name, value in wanted.dimensions.items() if not name.endswith("angle")):
            return f"the centre is {away:.3g} off"
    if wanted.axis and np.linalg.norm(np.cross(feature.axis, placement[:3, :3] @ wanted.axis)) > tolerance:
        return "the axis is off"
    return None


def _rounded(dimensions):
    return {name: round(value, 3) for name, value in dimensions.items()}
