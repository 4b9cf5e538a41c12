"""Patches that are part of nothing larger, and the flats of a hexagon."""

import math

from models3d.geometry.features.axes import alike, parallel
from models3d.geometry.features.ends import axis_of
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.survey import Border, Region
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Torus, Vector


def plain_from(region: Region) -> Found:
    return Found(_form(region), region.index)


def _form(region: Region) -> Form:
    match surface := region.surface:
        case Plane():
            return Form(kind="plane", center=region.middle, axis=surface.normal, directed=True)
        case Cylinder():
            size = {"diameter": 2 * surface.radius, "length": region.width_along(surface.axis)}
            if region.coverage < 170:
                size["radius"] = surface.radius
            return Form(
                kind="cylinder", dimensions=size, center=region.middle, axis=surface.axis, concave=region.concave
            )
        case Cone():
            widest = 2 * float(axis_of(region).radii(region.points).max())
            size = {"diameter": widest, "angle": 2 * math.degrees(surface.half_angle)}
            center, axis = region.middle, surface.axis
            return Form(kind="cone", dimensions=size, center=center, axis=axis, directed=True, concave=region.concave)
        case Sphere():
            size = {"diameter": 2 * surface.radius}
            return Form(kind="sphere", dimensions=size, center=surface.center, concave=region.concave)
        case Torus():
            size = {"diameter": 2 * surface.major_radius, "radius": surface.minor_radius}
            return Form(kind="torus", dimensions=size, center=surface.center, axis=surface.axis, concave=region.concave)
    return Form(kind="freeform")


def flat_from(region: Region) -> Found | None:
    """One of six planes in a regular ring, as in a nut trap or on a bolt's head."""
    surface = region.surface
    if not isinstance(surface, Plane):
        return None
    for edge in region.borders[:8]:
        if edge.direction is None or not _is_sixty(edge.turn):
            continue
        if ring := ring_of_flats(region, edge, 6):
            widths = [_gap(ring[index], ring[index + 3]) for index in range(3)]
            if all(alike(width, widths[0]) for width in widths):
                form = Form(
                    kind="plane",
                    dimensions={"across_flats": widths[0]},
                    center=region.middle,
                    axis=surface.normal,
                    directed=True,
                    concave=edge.is_concave,
                )
                return Found(form, region.index)
    return None


def ring_of_flats(first: Region, edge: Border, count: int) -> list[Region]:
    """So many planes that each meet the next as the first does at that straight edge, or none."""
    assert edge.direction is not None
    ring = [first]
    while len(ring) <= count and (following := _next_flat(ring[-1], edge.direction, edge.turn)):
        ring.append(following)
    return ring[:count] if len(ring) > count and ring[count] is first else []


def _is_sixty(turn: float) -> bool:
    return abs(abs(turn) - 60) < 1


def _next_flat(flat: Region, direction: Vector, turn: float) -> Region | None:
    for edge in flat.borders[:12]:
        follows = edge.direction is not None and parallel(edge.direction, direction) and edge.direction @ direction > 0
        if follows and edge.other and isinstance(edge.other.surface, Plane) and abs(edge.turn - turn) < 1:
            return edge.other
    return None


def _gap(first: Region, second: Region) -> float:
    assert isinstance(first.surface, Plane)
    return abs(float((second.middle - first.middle) @ first.surface.normal))
