"""Positions and turning about an axis, which is how the walls of holes, slots and bosses are told apart."""

import math
from dataclasses import dataclass

import numpy as np

from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Surface, Torus, Vector

_PARALLEL = math.cos(math.radians(1))
# As a share of the radius at hand. Fits to coarse meshes stay well within it.
SLACK = 0.01


def parallel(first: Vector, second: Vector) -> bool:
    return bool(abs(first @ second) > _PARALLEL)


def alike(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=SLACK)


def cross(first: Floats, second: Floats) -> Floats:
    """`np.cross` takes many times as long on a few vectors."""
    return np.asarray(first[..., [1, 2, 0]] * second[..., [2, 0, 1]] - first[..., [2, 0, 1]] * second[..., [1, 2, 0]])


def unit(vector: Vector) -> Vector:
    return vector / (math.hypot(*vector) or 1)


def widest_gap(angles: Floats) -> float:
    """Degrees between neighbours on a circle, of angles in radians."""
    ordered = np.sort(angles)
    return math.degrees(np.diff(ordered, append=ordered[0] + 2 * math.pi).max())


@dataclass(frozen=True, eq=False)
class Axis:
    origin: Vector
    direction: Vector

    @staticmethod
    def of(surface: Cylinder | Cone | Torus) -> "Axis":
        return Axis(surface.apex if isinstance(surface, Cone) else surface.center, surface.axis)

    def reversed(self) -> "Axis":
        return Axis(self.origin, -self.direction)

    def at(self, height: float) -> Vector:
        return self.origin + height * self.direction

    def heights(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.direction)

    def offsets(self, points: Floats) -> Floats:
        return np.asarray(points - self.origin - self.heights(points)[..., None] * self.direction)

    def radii(self, points: Floats) -> Floats:
        return np.asarray(np.sqrt((self.offsets(points) ** 2).sum(axis=-1)))

    def sweep(self, starts: Floats, ends: Floats) -> float:
        """Degrees that the edges turn about the axis in all; counter-clockwise is positive."""
        first, second = self.offsets(starts), self.offsets(ends)
        return math.degrees(np.arctan2(cross(first, second) @ self.direction, (first * second).sum(axis=1)).sum())

    def coverage(self, points: Floats) -> float:
        """Degrees of the circle that the points span."""
        offsets = self.offsets(points)
        first = offsets[(offsets**2).sum(axis=1).argmax()]
        return 360 - widest_gap(np.arctan2(offsets @ cross(self.direction, first), offsets @ first))

    def carries(self, surface: Surface | None, radius: float) -> bool:
        """Whether the surface stays itself when turned about this axis."""
        if surface is None:
            return False
        if isinstance(surface, Plane):
            return parallel(surface.normal, self.direction)
        if isinstance(surface, Sphere):
            return bool(self.radii(surface.center) < SLACK * radius)
        if not parallel(surface.axis, self.direction):
            return False
        # A cylinder's centre may lie far along its axis, where a fit's slight tilt has grown large.
        if isinstance(surface, Cylinder):
            return bool(Axis.of(surface).radii(self.origin) < SLACK * radius)
        return bool(self.radii(Axis.of(surface).origin) < 2 * SLACK * radius)
