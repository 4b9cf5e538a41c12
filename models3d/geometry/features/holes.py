"""Holes: a concave cylinder, with what widens its mouths and what closes its bottom."""

import math
from dataclasses import dataclass, field

from models3d.geometry.features.axes import SLACK, Axis
from models3d.geometry.features.ends import axis_of, level, reach, rings, stop
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Border, Region
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Torus

# In bore diameters. A wider recess is a pocket with a hole in its floor.
WIDEST_COUNTERBORE = 3.5
# In bore diameters. A smaller cone only breaks the edge.
_WIDEST_CHAMFER = 1.25


@dataclass
class _End:
    height: float
    closed: bool = False
    patches: set[int] = field(default_factory=set)
    dimensions: dict[str, float] = field(default_factory=dict)

    @property
    def rank(self) -> tuple[bool, float, float, float]:
        """The higher end is the mouth."""
        sizes = self.dimensions
        bore, sink = sizes.get("counterbore.diameter", 0), sizes.get("countersink.diameter", 0)
        return not self.closed, bore, sink, sizes.get("chamfer", 0)


def hole_from(wall: Region) -> Found | None:
    if not (isinstance(wall.surface, Cylinder) and wall.concave and wall.is_round):
        return None
    radius, axis = wall.surface.radius, axis_of(wall)
    mouth, back = _end(wall, axis, radius), _end(wall, axis.reversed(), radius)
    if back.rank > mouth.rank:
        mouth, back, axis = back, mouth, axis.reversed()
    depth = mouth.height + back.height
    if mouth.closed or depth <= 0:
        return None
    behind = {name if back.closed else f"back_{name}": value for name, value in back.dimensions.items()}
    form = Form(
        kind="hole",
        dimensions={"diameter": 2 * radius, "depth": depth} | mouth.dimensions | behind,
        center=axis.at(mouth.height - depth / 2),
        axis=axis.direction,
        directed=back.closed or not all(map(_same, mouth.rank, back.rank)),
        through=not back.closed,
    )
    return Found(form, wall.index, frozenset(mouth.patches | back.patches))


def _same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-4)


def _end(wall: Region, axis: Axis, radius: float, *, may_widen: bool = True) -> _End:
    end = _End(*stop(wall, axis, radius))
    for border, ring in rings(wall, axis, radius):
        surface, height = ring.surface, level(border, axis)
        narrows = _narrows(ring, border, axis)
        if isinstance(surface, Plane):
            end.height, end.closed = height, narrows
            if not narrows and may_widen:
                return _counterbored(end, wall, axis, radius) or end
            if narrows and not _is_drilled_elsewhere(ring, axis, radius):
                end.patches.add(ring.index)
            return end
        if isinstance(surface, Torus):
            # A fillet is a feature of its own, but the hole goes on through it.
            end.height, end.closed = float(axis.heights(ring.points).max()), narrows
        elif isinstance(surface, Cone | Sphere) and ring.concave and narrows:
            end.patches.add(ring.index)
            end.height, end.closed = height, True
            if isinstance(surface, Sphere):
                end.height = float(axis.heights(surface.center)) + surface.radius
                return end
            if axis.radii(ring.points).min() < radius / 2 or not _has_floor(ring, axis):
                end.dimensions["point_angle"] = 2 * math.degrees(surface.half_angle)
                return end
        elif isinstance(surface, Cone) and ring.concave and not end.patches:
            end.patches.add(ring.index)
            end.height = stop(ring, axis, radius)[0]
            end.dimensions |= _widening(surface, end.height - height, radius)
        elif isinstance(surface, Cylinder) and may_widen:
            return _counterbored(end, wall, axis, radius) or end
        else:
            break
    return end


def _narrows(ring: Region, border: Border, axis: Axis) -> bool:
    if isinstance(ring.surface, Plane):
        return bool(ring.surface.normal @ axis.direction < 0)
    radii, start = axis.radii(ring.points), reach(border, axis)
    return bool(start - radii.min() > radii.max() - start)


def _has_floor(cone: Region, axis: Axis) -> bool:
    planes = (other.surface for other in cone.neighbours if isinstance(other.surface, Plane))
    return any(plane.normal @ axis.direction < SLACK - 1 for plane in planes)


def _widening(cone: Cone, length: float, radius: float) -> dict[str, float]:
    outer = radius + length * math.tan(cone.half_angle)
    if outer < (_WIDEST_CHAMFER + SLACK) * radius:
        return {"chamfer": min(length, outer - radius)}
    return {"countersink.diameter": 2 * outer, "countersink.angle": 2 * math.degrees(cone.half_angle)}


def _counterbored(plain: _End, wall: Region, axis: Axis, radius: float) -> _End | None:
    """The end again, if a shoulder leads from it to a wider wall that is open at its own far end."""
    between: list[Region] = []
    for _, ring in rings(wall, axis, radius):
        if isinstance(ring.surface, Cylinder):
            wider = ring.surface.radius
            if not (ring.concave and ring.coverage > 170 and radius < wider <= WIDEST_COUNTERBORE * radius):
                return None
            mouth = _end(ring, axis, wider, may_widen=False)
            if mouth.closed:
                return None
            depth = mouth.height - plain.height
            counterbore = {"counterbore.diameter": 2 * wider, "counterbore.depth": depth}
            walls = {region.index for region in between if not isinstance(region.surface, Torus)}
            return _End(
                mouth.height,
                False,
                {ring.index} | walls | mouth.patches,
                plain.dimensions | mouth.dimensions | counterbore,
            )
        if isinstance(ring.surface, Plane) and (_has_plane(between) or _is_drilled_elsewhere(ring, axis, radius)):
            return None
        between.append(ring)
    return None


def _has_plane(regions: list[Region]) -> bool:
    return any(isinstance(region.surface, Plane) for region in regions)


def _is_drilled_elsewhere(floor: Region, axis: Axis, radius: float) -> bool:
    return floor.is_crowded or any(
        border.is_loop and not (border.other and axis.carries(border.other.surface, radius)) for border in floor.borders
    )
