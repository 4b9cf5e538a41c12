"""Chamfers: a narrow plane or cone that cuts across the corner between two larger faces."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from models3d.geometry.features.axes import Axis, cross, parallel, unit
from models3d.geometry.features.ends import level, reach, rim
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Border, Region
from models3d.geometry.primitives import Cone, Plane

# Degrees: the turn at each of its edges, and that of the corner which it replaces.
_TURNS = (10, 80)
_CORNERS = (55, 125)
# Its width, as a share of the larger face beside it. Wider ones are slopes, or sides of a polygon.
_WIDEST = 0.6
_EDGES_TRIED = 6


@dataclass(frozen=True)
class _Bevel:
    edges: tuple[Border, Border]
    width: float
    support: float
    """How far the larger face beside it goes on."""


def chamfer_from(region: Region) -> Found | None:
    bevel = _bevel(region)
    if not bevel:
        return None
    # What two chamfers leave of a thin side looks like a chamfer between them.
    rivals = (_bevel(edge.other) for edge in bevel.edges if edge.other)
    if any(rival and rival.support > bevel.support and _leans_on(rival, region) for rival in rivals):
        return None
    small, large = sorted(math.radians(abs(edge.turn)) for edge in bevel.edges)
    legs = [bevel.width * math.sin(turn) / math.sin(small + large) for turn in (small, large)]
    surface = region.surface
    assert isinstance(surface, Plane | Cone)
    form = Form(
        kind="chamfer",
        dimensions={"size": legs[0], "length": legs[1], "angle": math.degrees(small)},
        center=region.middle,
        axis=surface.normal if isinstance(surface, Plane) else surface.axis,
        directed=isinstance(surface, Plane),
        concave=bevel.edges[0].is_concave or None,
    )
    return Found(form, region.index)


def _leans_on(bevel: _Bevel, region: Region) -> bool:
    return any(edge.other is region for edge in bevel.edges)


def _bevel(region: Region) -> _Bevel | None:
    surface = region.surface
    if isinstance(surface, Cone):
        axis = Axis.of(surface)
        ends = [rim(region, axis, concave=way) for way in (True, False)]
        if not all(ends):
            return None
        first, second = ends[0][0][0], ends[1][0][0]
        width = math.hypot(level(first, axis) - level(second, axis), reach(first, axis) - reach(second, axis))
        is_ring = all(np.ptp(axis.heights(edge.starts)) < 0.02 * width for edge in (first, second))
        return _between(first, second, width) if is_ring else None
    if not isinstance(surface, Plane) or region.is_crowded:
        return None
    straight = [edge for edge in region.borders[:_EDGES_TRIED] if edge.direction is not None and _is_bevelled(edge)]
    for first, second in combinations(straight, 2):
        assert first.direction is not None and second.direction is not None  # noqa: PT018
        if parallel(first.direction, second.direction) and first.direction @ second.direction < 0:
            across = cross(surface.normal, first.direction)
            width = abs(float((second.starts[0] - first.starts[0]) @ across))
            if region.width_along(across) < 1.05 * width and (bevel := _between(first, second, width)):
                return bevel
    return None


def _is_bevelled(edge: Border) -> bool:
    # Beside a freeform patch, a narrow plane may be no more than one of its facets.
    return bool(edge.other and edge.other.surface) and _TURNS[0] < abs(edge.turn) < _TURNS[1]


def _between(first: Border, second: Border, width: float) -> _Bevel | None:
    if not (_is_bevelled(first) and _is_bevelled(second) and first.turn * second.turn > 0):
        return None
    if not _CORNERS[0] < abs(first.turn + second.turn) < _CORNERS[1]:
        return None
    support = max(_extent_beyond(first), _extent_beyond(second))
    return _Bevel((first, second), width, support) if width < _WIDEST * support else None


def _extent_beyond(edge: Border) -> float:
    assert edge.other
    normal = edge.other.normals(edge.starts[:1], edge.across[:1])[0]
    return edge.other.width_along(unit(cross(normal, edge.ends[0] - edge.starts[0])))
