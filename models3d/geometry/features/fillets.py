"""Fillets: a cylinder or torus that blends two faces, and the ball where such blends meet."""

import numpy as np

from models3d.geometry.features.axes import Axis, alike, cross, parallel, widest_gap
from models3d.geometry.features.ends import axis_of, rim
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Region
from models3d.geometry.primitives import Cylinder, Sphere, Torus

# Degrees. A half round is the end of a shape, not a softened edge.
_WIDEST_ARC = 170


def fillet_from(region: Region) -> Found | None:
    surface, radius = region.surface, _radius(region)
    if radius is None:
        return None
    if isinstance(surface, Sphere):
        blends = [other for other in region.tangent_neighbours if alike(_radius(other) or 0, radius)]
        if sum(not isinstance(other.surface, Sphere) and _blends(other) for other in blends) < 2:
            return None
        center, axis = surface.center, None
    elif not _blends(region):
        return None
    else:
        assert isinstance(surface, Cylinder | Torus)
        center, axis = surface.center if isinstance(surface, Torus) else region.middle, surface.axis
    form = Form(kind="fillet", dimensions={"radius": radius}, center=center, axis=axis, concave=region.concave)
    return Found(form, region.index)


def _radius(region: Region) -> float | None:
    if isinstance(region.surface, Torus):
        return region.surface.minor_radius
    return region.surface.radius if isinstance(region.surface, Cylinder | Sphere) else None


def _blends(region: Region) -> bool:
    sides = _sides_of_torus(region) if isinstance(region.surface, Torus) else _sides_of_cylinder(region)
    if not all(sides) or not any(other.surface for side in sides for other in side):
        return False
    # A large arc that runs into small ones at both ends is the face that they blend.
    radius = _radius(region) or 0
    return not all(any((_radius(other) or np.inf) < 0.99 * radius for other in side) for side in sides)


def _sides_of_cylinder(region: Region) -> list[list[Region]]:
    """The faces that continue it smoothly along each of its two straight edges."""
    if region.coverage > _WIDEST_ARC:
        return [[]]
    axis = axis_of(region)
    sideways = cross(axis.direction, axis.offsets(region.centroid))
    sides: list[list[Region]] = [[], []]
    for border in region.borders:
        is_side = border.direction is not None and parallel(border.direction, axis.direction)
        if border.other and is_side and border.is_tangent:
            sides[bool(axis.offsets(border.starts[0]) @ sideways > 0)].append(border.other)
    return sides


def _sides_of_torus(region: Region) -> list[list[Region]]:
    """The faces that continue it smoothly along each of its two circular edges."""
    assert isinstance(region.surface, Torus)
    axis = Axis.of(region.surface)
    about_tube = np.arctan2(axis.heights(region.points), axis.radii(region.points) - region.surface.major_radius)
    if 360 - widest_gap(about_tube) > _WIDEST_ARC:
        return [[]]
    return [
        [border.other for border, _ in rim(region, axis, concave=way) if border.other and border.is_tangent]
        for way in (True, False)
    ]
