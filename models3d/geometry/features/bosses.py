"""Bosses: a convex cylinder that stands on something."""

from dataclasses import dataclass

from models3d.geometry.features.axes import Axis
from models3d.geometry.features.ends import axis_of, level, reach, rings, stop
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Region
from models3d.geometry.primitives import Cylinder, Plane


@dataclass(frozen=True)
class _End:
    height: float
    is_foot: bool
    cap: int | None = None


def boss_from(wall: Region) -> Found | None:
    if not (isinstance(wall.surface, Cylinder) and not wall.concave and wall.is_round):
        return None
    radius, axis = wall.surface.radius, axis_of(wall)
    top, foot = _end(wall, axis, radius), _end(wall, axis.reversed(), radius)
    if top.is_foot:
        top, foot, axis = foot, top, axis.reversed()
    height = top.height + foot.height
    # With no foot it is a rod or a disc, and with two a neck.
    if top.is_foot or not foot.is_foot or height <= 0:
        return None
    form = Form(
        kind="boss",
        dimensions={"diameter": 2 * radius, "height": height},
        center=axis.at(top.height - height / 2),
        axis=axis.direction,
        directed=True,
    )
    return Found(form, wall.index, frozenset(() if top.cap is None else (top.cap,)))


def _end(wall: Region, axis: Axis, radius: float) -> _End:
    end = _End(*stop(wall, axis, radius))
    for border, ring in rings(wall, axis, radius):
        if isinstance(ring.surface, Plane):
            is_foot = bool(ring.surface.normal @ axis.direction < 0)
            return _End(level(border, axis), is_foot, ring.index if not is_foot and _is_bare(ring) else None)
        heights, radii, start = axis.heights(ring.points), axis.radii(ring.points), reach(border, axis)
        if isinstance(ring.surface, Cylinder) or heights.max() <= end.height:
            break
        end = _End(float(heights.max()), bool(radii.max() - start > start - radii.min()))
    return end


def _is_bare(top: Region) -> bool:
    """A top on which something else stands is a face in its own right."""
    return not top.is_crowded and all(
        not border.is_concave and not (border.is_tangent and border.other and border.other.concave)
        for border in top.borders
    )
