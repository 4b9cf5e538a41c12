"""Slots: two facing walls that a half cylinder joins at one end or at both."""

from models3d.geometry.features.axes import SLACK, Axis, alike, cross, parallel, unit
from models3d.geometry.features.ends import axis_of, level, rings, stop
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Region
from models3d.geometry.primitives import Cylinder, Plane, Vector


def slot_from(end: Region) -> Found | None:
    walls = _walls(end)
    if not walls:
        return None
    assert isinstance(end.surface, Cylinder)
    radius = end.surface.radius
    far = next((other for other in walls[0].neighbours if other is not end and _closes(other, walls, radius)), None)
    if far and far.triangles[0] < end.triangles[0]:
        end, far = far, end
    axis = axis_of(end)
    (top, top_closed, top_floor), (bottom, closed, floor) = (
        _stop(end, axis, radius),
        _stop(end, axis.reversed(), radius),
    )
    if top_closed:
        if closed:
            return None
        top, bottom, closed, floor, axis = bottom, top, True, top_floor, axis.reversed()
    if far:
        run = axis.offsets(axis_of(far).origin)
        direction = unit(run)
        length = float(run @ direction) + 2 * radius
    else:
        direction = _open_side(axis, walls)
        length = float(max((axis.offsets(wall.points) @ direction).max() for wall in walls)) + radius
        # With walls shorter than this, it is a round notch.
        if length < 2 * radius:
            return None
    form = Form(
        kind="slot",
        dimensions={"width": 2 * radius, "length": length, "depth": top + bottom},
        center=axis.at((top - bottom) / 2) + (length / 2 - radius) * direction,
        axis=axis.direction,
        directed=closed,
        direction=direction,
        through=not closed,
        one_round_end=None if far else True,
    )
    others = [*walls, far, floor if closed else None]
    return Found(form, end.index, frozenset(region.index for region in others if region))


def _walls(end: Region) -> list[Region]:
    """The two planes that continue a concave half cylinder, or none."""
    if not (isinstance(end.surface, Cylinder) and end.concave and 150 < end.coverage < 210):
        return []
    walls = [other for other in end.tangent_neighbours if isinstance(other.surface, Plane)]
    normals = [wall.surface.normal for wall in walls if isinstance(wall.surface, Plane)]
    facing = len(walls) == 2 and parallel(*normals) and normals[0] @ normals[1] < 0
    return walls if facing else []


def _closes(other: Region, walls: list[Region], radius: float) -> bool:
    return isinstance(other.surface, Cylinder) and alike(other.surface.radius, radius) and {*_walls(other)} == {*walls}


def _open_side(axis: Axis, walls: list[Region]) -> Vector:
    assert isinstance(walls[0].surface, Plane)
    along = unit(cross(axis.direction, walls[0].surface.normal))
    return along if axis.offsets(walls[0].centroid) @ along > 0 else -along


def _stop(end: Region, axis: Axis, radius: float) -> tuple[float, bool, Region | None]:
    """Past a chamfer or a fillet: the height, whether it is closed there, and its floor."""
    for border, ring in rings(end, axis, radius):
        if isinstance(ring.surface, Plane):
            closed = bool(ring.surface.normal @ axis.direction < 0)
            # The floor of a slot that opens into a pocket may be the pocket's.
            own = closed and ring.width_along(_across(end)) < 2 * radius * (1 + SLACK)
            return level(border, axis), closed, ring if own else None
        if isinstance(ring.surface, Cylinder):
            break
    return *stop(end, axis, radius), None


def _across(end: Region) -> Vector:
    wall = _walls(end)[0].surface
    assert isinstance(wall, Plane)
    return wall.normal
