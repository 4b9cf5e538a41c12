"""What lies at the end of a round wall: the rings that follow it on the same axis, and where it stops.

Every function looks along the axis, so the other end is that of the reversed axis.
"""

import math
from collections.abc import Iterator

import numpy as np

from models3d.geometry.features.axes import SLACK, Axis
from models3d.geometry.features.survey import Border, Region
from models3d.geometry.fitting import distances, normals_at
from models3d.geometry.primitives import Cone, Cylinder, Plane, Surface, Torus

# Degrees. A border that turns less than this about the axis is a window or a side, not an end.
_LEAST_SWEEP = 2
_NEWTON_STEPS = 20


def axis_of(wall: Region) -> Axis:
    """With its origin level with the wall, where a fitted axis is best."""
    assert isinstance(wall.surface, Cylinder | Cone | Torus)
    axis = Axis.of(wall.surface)
    return Axis(axis.at(float(axis.heights(wall.centroid))), axis.direction)


def rim(wall: Region, axis: Axis, *, concave: bool) -> list[tuple[Border, float]]:
    """The borders at the far end of a wall, with the degrees that each spans, the widest first.

    Borders run counter-clockwise seen from outside, so the two ends turn opposite ways and a window not at all.
    """
    sweeps = [(border, axis.sweep(border.starts, border.ends) * (1 if concave else -1)) for border in wall.borders]
    return sorted((entry for entry in sweeps if entry[1] > _LEAST_SWEEP), key=lambda entry: -entry[1])


def rings(wall: Region, axis: Axis, radius: float) -> Iterator[tuple[Border, Region]]:
    """The profile beyond the wall, ring by ring, each with the border that leads to it."""
    current, seen = wall, {wall.index}
    while not current.is_crowded or current is wall:
        ends = [
            (border, sweep)
            for border, sweep in rim(current, axis, concave=wall.concave)
            if border.other and border.other.index not in seen and axis.carries(border.other.surface, radius)
        ]
        # A side face may cut a counterbore open, but a ring that is mostly missing is another feature's face.
        if not ends or ends[0][1] < 0.4 * wall.coverage:
            return
        border = ends[0][0]
        if current is wall and axis.heights(border.starts).max() < axis.heights(wall.points).max() - SLACK * radius:
            return
        assert border.other
        current = border.other
        seen.add(current.index)
        yield border, current


def level(border: Border, axis: Axis) -> float:
    """The height of a border that is a circle about the axis."""
    return float(np.median(axis.heights(border.starts)))


def reach(border: Border, axis: Axis) -> float:
    """The radius of a border that is a circle about the axis."""
    return float(np.median(axis.radii(border.starts)))


def stop(wall: Region, axis: Axis, radius: float) -> tuple[float, bool]:
    """The height at which a wall without a further ring ends, and whether material closes it there.

    On a slanted or curved face, that is where the axis meets the face: unlike the rim's highest vertex, it does not
    depend on the tessellation.
    """
    farthest = float(axis.heights(wall.points).max())
    ends = rim(wall, axis, concave=wall.concave)
    if not ends:
        return farthest, False
    total = sum(sweep for _, sweep in ends)
    inside_corner = sum(sweep for border, sweep in ends if border.is_concave) > 0.75 * total
    border, sweep = ends[0]
    if sweep > 0.75 * total and border.other and border.other.surface:
        heights = axis.heights(border.starts)
        if np.ptp(heights) > 1e-4 * radius or isinstance(border.other.surface, Plane):
            crossing = _crossing(axis, border.other.surface, float(heights.mean()))
            if crossing is not None and abs(crossing - heights.mean()) <= np.ptp(heights) + radius:
                return crossing, inside_corner
    return farthest, inside_corner


def _crossing(axis: Axis, surface: Surface, height: float) -> float | None:
    for _ in range(_NEWTON_STEPS):
        point = axis.at(height)[None]
        slope = float(normals_at(surface, point)[0] @ axis.direction)
        if not abs(slope) > 0.1:
            return None
        step = float(distances(surface, point)[0]) / slope
        height -= step
        if math.isclose(height, height + step, rel_tol=1e-11, abs_tol=1e-11):
            return height
    return None
