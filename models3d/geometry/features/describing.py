"""Features as the API gives them, singly or as a part's patterns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.message import Point
from meshcue.contract.shapes.features import EqualFeature, Feature, ListedFeature, rank
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.wording import text_of
from models3d.geometry.primitives import Vector

# Relative differences within a pattern.
_SAME_EXACT = 1e-4
_SAME_FITTED = 2e-3


def describe(feature: PlacedFeature, first_part_id: int) -> Feature:
    """`first_part_id` is the id of the scene's first part in its version."""
    return Feature.model_validate(_fields(feature, first_part_id))


def patterns(features: Iterable[PlacedFeature], first_part_id: int, most_members: int) -> list[ListedFeature]:
    """Those of a part that are equal become one entry. Within a kind, the largest come first."""
    alike: dict[tuple[object, ...], list[PlacedFeature]] = defaultdict(list)
    for feature in features:
        flags = feature.kind, feature.through, feature.one_round_end, feature.square_ends, feature.concave
        alike[feature.part, flags, tuple(feature.dimensions) or text_of(feature)].append(feature)
    groups = (group for some in alike.values() for group in _of_equal_size(some))
    ordered = sorted(groups, key=lambda group: -sum(feature.area for feature in group))
    return sorted((_listed(group, first_part_id, most_members) for group in ordered), key=rank)


def _of_equal_size(features: list[PlacedFeature]) -> Iterator[list[PlacedFeature]]:
    """Within a tolerance, since rounding would part two values that lie on either side of a digit."""
    tolerance = _SAME_EXACT if features[0].exact else _SAME_FITTED
    sizes = np.array([list(feature.dimensions.values()) for feature in features])
    waiting = np.arange(len(features))
    while len(waiting):
        first = sizes[waiting[0]]
        equal = ~(np.abs(sizes[waiting] - first) > tolerance * np.abs(first)).any(axis=1)
        yield [features[index] for index in waiting[equal]]
        waiting = waiting[~equal]


def _listed(group: list[PlacedFeature], first_part_id: int, most_members: int) -> ListedFeature:
    fields = _fields(group[0], first_part_id) | {"part_id": first_part_id + group[0].part, "count": len(group)}
    if len(group) > 1:
        fields["text"] = f"{len(group)} × {fields['text']}"
        fields["members"] = [
            EqualFeature(id=_id(feature, first_part_id), center=_center(feature)) for feature in group[:most_members]
        ]
        if _differ([feature.axis for feature in group]):
            fields["axis"] = fields["normal"] = None
        if _differ([feature.direction for feature in group]):
            fields["direction"] = None
    return ListedFeature.model_validate(fields)


def _differ(directions: list[Vector | None]) -> bool:
    first = directions[0]
    return first is not None and any(other is None or other @ first < 1 - 1e-6 for other in directions)


def _fields(feature: PlacedFeature, first_part_id: int) -> dict[str, Any]:
    is_flat = feature.kind == "plane" or (feature.kind == "chamfer" and feature.directed)
    fields: dict[str, Any] = {
        "id": _id(feature, first_part_id),
        "kind": feature.kind,
        "text": text_of(feature),
        "through": feature.through,
        "one_round_end": feature.one_round_end,
        "concave": feature.concave,
        "center": _center(feature),
        "normal" if is_flat else "axis": _direction(feature.axis, exact=feature.exact),
        "direction": _direction(feature.direction, exact=feature.exact),
        "exact": feature.exact,
        "residual": None if feature.residual is None else rounding.significant(feature.residual, 2),
    }
    for path, value in feature.dimensions.items():
        outer, _, name = path.rpartition(".")
        (fields.setdefault(outer, {}) if outer else fields)[name] = rounding.significant(value)
    return fields


def _id(feature: PlacedFeature, first_part_id: int) -> str:
    return f"{first_part_id + feature.part}:{feature.triangle}"


def _center(feature: PlacedFeature) -> Point | None:
    # A fit is good to a millionth of its part at best; more digits would only be noise to pay for.
    size = feature.part_size * (10 if feature.exact else 1000)
    return None if feature.center is None else rounding.coordinates(feature.center, size)


def _direction(vector: Vector | None, *, exact: bool) -> Point | None:
    if vector is None:
        return None
    return rounding.direction(vector) if exact else rounding.coordinates(vector, 1e4)
