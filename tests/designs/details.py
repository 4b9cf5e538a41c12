"""Each kind of detail: the ranges of its sizes, how it changes a block, and what it must be recognised as.

A detail stays within 11 of its place, on a block that is 30 wide and at least 10 thick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, radians, sin, sqrt, tan

from tests.cad_builder import cut, cylinder
from tests.designs.design import Expected
from tests.designs.solids import ball, chamfered, filleted, fuse, obround, prism, ring, turned


@dataclass(frozen=True)
class Recipe:
    make: Callable
    """From a shape, the detail's x and y, the block's thickness and the sizes: the new shape and its features."""
    ranges: dict[str, tuple[float, float]]


DETAILS: dict[str, Recipe] = {}
UP = (0, 0, 1)
_BORE = (2, 6)


def recipe(**ranges):
    def register(make):
        DETAILS[make.__name__] = Recipe(make, ranges)
        return make

    return register


def _hole(x, y, diameter, depth, more=None, *, through=True, walls=()):
    """`walls` holds the radius and z of a point on each further wall."""
    dimensions = {"diameter": diameter, "depth": depth} | (more or {})
    points = [(x, y + radius, z) for radius, z in [(diameter / 2, -0.85 * depth), *walls]]
    return [
        Expected(point, "hole", dimensions, through, (x, y, -depth / 2), UP, again=index > 0)
        for index, point in enumerate(points)
    ]


@recipe(diameter=(1.5, 14))
def through_hole(shape, x, y, thick, diameter):
    return cut(shape, cylinder(diameter, thick, (x, y, -thick))), _hole(x, y, diameter, thick)


@recipe(diameter=(2, 12), depth=(2, 8))
def blind_hole(shape, x, y, thick, diameter, depth):
    expected = _hole(x, y, diameter, depth, through=False, walls=[(0, -depth)])
    return cut(shape, cylinder(diameter, depth, (x, y, -depth))), expected


@recipe(diameter=_BORE, depth=(3, 7), angle=(100, 140))
def drilled_hole(shape, x, y, thick, diameter, depth, angle):
    radius, tip = diameter / 2, diameter / 2 / tan(radians(angle / 2))
    tool = turned([(radius, 0), (radius, -depth), (0, -depth - tip)], x, y)
    walls = [(radius / 2, -depth - tip / 2)]
    return cut(shape, tool), _hole(x, y, diameter, depth, {"point_angle": angle}, through=False, walls=walls)


@recipe(diameter=_BORE, ratio=(1.4, 2.4), depth=(1, 6))
def counterbored_hole(shape, x, y, thick, diameter, ratio, depth):
    radius, wide = diameter / 2, ratio * diameter / 2
    tool = turned([(wide, 0), (wide, -depth), (radius, -depth), (radius, -thick)], x, y)
    more = {"counterbore.diameter": 2 * wide, "counterbore.depth": depth}
    return cut(shape, tool), _hole(
        x, y, diameter, thick, more, walls=[(wide, -depth / 2), ((wide + radius) / 2, -depth)]
    )


@recipe(diameter=_BORE, ratio=(1.5, 2.2), angle=(80, 120))
def countersunk_hole(shape, x, y, thick, diameter, ratio, angle):
    radius, wide = diameter / 2, ratio * diameter / 2
    drop = (wide - radius) / tan(radians(angle / 2))
    tool = turned([(wide, 0), (radius, -drop), (radius, -thick)], x, y)
    more = {"countersink.diameter": 2 * wide, "countersink.angle": angle}
    return cut(shape, tool), _hole(x, y, diameter, thick, more, walls=[((wide + radius) / 2, -drop / 2)])


@recipe(diameter=(6, 12), size=(0.3, 0.7))
def chamfered_hole(shape, x, y, thick, diameter, size):
    radius = diameter / 2
    tool = turned([(radius + size, 0), (radius, -size), (radius, -thick)], x, y)
    return cut(shape, tool), _hole(x, y, diameter, thick, {"chamfer": size}, walls=[(radius + size / 2, -size / 2)])


@recipe(diameter=_BORE, tilt=(10, 35))
def slanted_hole(shape, x, y, thick, diameter, tilt):
    across, up = sin(radians(tilt)), cos(radians(tilt))
    tool = cylinder(diameter, 2 * thick, (x, y - thick * across, -thick / 2 - thick * up), (0, across, up))
    dimensions, center = {"diameter": diameter, "depth": thick / up}, (x, y, -thick / 2)
    return cut(shape, tool), [
        Expected((x + diameter / 2, *center[1:]), "hole", dimensions, True, center, (0, across, up))
    ]


@recipe(diameter=(6, 12), small=(1.5, 3.5))
def crossed_hole(shape, x, y, thick, diameter, small):
    """A small hole from the side opens into it."""
    shape, expected = through_hole(shape, x, y, thick, diameter)
    depth, z = y - diameter / 2, -thick / 2
    side = Expected(
        (x + small / 2, 3, z), "hole", {"diameter": small, "depth": depth}, True, (x, depth / 2, z), (0, 1, 0)
    )
    return cut(shape, cylinder(small, y, (x, 0, z), (0, 1, 0))), [*expected, side]


@recipe(diameter=(14, 20), bore=(2, 4), offset=(2.5, 3.5))
def drilled_dome(shape, x, y, thick, diameter, bore, offset):
    radius, sunk = diameter / 2, 1.5
    cap = cut(ball(diameter, (x, y, -sunk)), cylinder(30, 30, (x, y, -31)))
    top = sqrt(radius**2 - offset**2) - sunk
    hole = {"diameter": bore, "depth": thick + top}
    return cut(fuse(shape, cap), cylinder(bore, 60, (x, y + offset, -30))), [
        Expected((x, y - 0.6 * radius, 0.8 * radius - sunk), "sphere", {"diameter": diameter}, center=(x, y, -sunk)),
        Expected((x + bore / 2, y + offset, -3), "hole", hole, True, (x, y + offset, (top - thick) / 2), UP),
    ]


@recipe(diameter=(4, 14), height=(4, 12))
def boss(shape, x, y, thick, diameter, height):
    dimensions = {"diameter": diameter, "height": height}
    wall = Expected((x, y + diameter / 2, height / 2), "boss", dimensions, center=(x, y, height / 2), axis=UP)
    return fuse(shape, cylinder(diameter, height, (x, y, 0))), [wall]


@recipe(diameter=(5, 14), height=(5, 12), radius=(0.5, 2), size=(0.4, 1.2))
def finished_boss(shape, x, y, thick, diameter, height, radius, size):
    """With a fillet at its foot and a chamfer at its top."""
    shape, expected = boss(shape, x, y, thick, diameter, height)
    edge, inset = y + diameter / 2, radius * (1 - sqrt(0.5))
    return chamfered(filleted(shape, radius, (x, edge, 0)), size, (x, edge, height)), [
        *expected,
        Expected((x, edge + inset, inset), "fillet", {"radius": radius}),
        Expected((x, edge - size / 2, height - size / 2), "chamfer", {"size": size, "length": size, "angle": 45}),
    ]


@recipe(width=(2, 8), length=(10, 20), depth=(2, 8))
def blind_slot(shape, x, y, thick, width, length, depth):
    dimensions, z = {"width": width, "length": length, "depth": depth}, -depth / 2
    points = [(x + width / 2, y, z), (x - width / 2, y, z), (x, y + length / 2, z), (x, y - length / 2, z)]
    return cut(shape, obround(width, length, depth, (x, y, -depth))), [
        Expected(point, "slot", dimensions, depth == thick, (x, y, z), UP, again=index > 0)
        for index, point in enumerate(points + [(x, y, -depth)] * (depth < thick))
    ]


@recipe(width=(2, 8), length=(10, 20))
def through_slot(shape, x, y, thick, width, length):
    return blind_slot(shape, x, y, thick, width, length, thick)


@recipe(across=(5.5, 13), depth=(2, 6), diameter=(2, 4))
def nut_trap(shape, x, y, thick, across, depth, diameter):
    bore = {"diameter": diameter, "depth": thick - depth}
    return cut(shape, prism(6, across, depth, (x, y, -depth)), cylinder(diameter, thick, (x, y, -thick))), [
        Expected((x + across / 2, y, -depth / 2), "plane", {"across_flats": across}),
        Expected((x, y + diameter / 2, 1 - thick), "hole", bore, True, (x, y, -(thick + depth) / 2), UP),
    ]


@recipe(across=(5.5, 16), height=(2, 8))
def hexagon_head(shape, x, y, thick, across, height):
    flat = Expected((x - across / 2, y, height / 2), "plane", {"across_flats": across})
    return fuse(shape, prism(6, across, height, (x, y, 0))), [flat, Expected((x, y, height), "plane")]


@recipe(diameter=(10, 18), angle=(20, 50), height=(4, 8))
def taper(shape, x, y, thick, diameter, angle, height):
    radius, top = diameter / 2, diameter / 2 - height * tan(radians(angle / 2))
    side = Expected((x, y + (radius + top) / 2, height / 2), "cone", {"diameter": diameter, "angle": angle}, axis=UP)
    return fuse(shape, turned([(radius, 0), (top, height)], x, y)), [side]


@recipe(diameter=(9, 16), radius=(1, 2.5))
def groove(shape, x, y, thick, diameter, radius):
    dimensions, center = {"diameter": diameter, "radius": radius}, (x, y, radius / 4)
    floor = Expected((x, y + diameter / 2, -0.75 * radius), "torus", dimensions, center=center, axis=UP)
    return cut(shape, ring(diameter, radius, center)), [floor]
