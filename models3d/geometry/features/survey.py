"""Patches as regions of a surface: their extent, and how each meets its neighbours. All is worked out on demand."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models3d.geometry.box_tree import groups
from models3d.geometry.connectivity import NO_NEIGHBOUR, Connectivity, distinct
from models3d.geometry.features.axes import Axis, cross, unit
from models3d.geometry.features.patches import UNVISITED, Patches
from models3d.geometry.fitting import normals_at
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Torus, Vector
from models3d.geometry.topology import Indices

# Degrees. Beside a freeform patch there are only its triangles' normals to go by.
_TANGENT = 3
_TANGENT_TO_TRIANGLES = 15
# Degrees of its circle. A slot's end has 180; a hole that a slit or an edge cuts open still has more than this.
_ROUND = 225
# A plane with more neighbours is a face of the part, and no floor, shoulder or chamfer.
_CROWDED = 16
_SAMPLES = 32


class Survey:
    def __init__(self, links: Connectivity, patches: Patches) -> None:
        self.links = links
        self.patches = patches
        self._regions: dict[int, Region] = {}

    def region(self, index: int) -> "Region":
        if index not in self._regions:
            self._regions[index] = Region(self, index)
        return self._regions[index]


class Region:
    def __init__(self, survey: Survey, index: int) -> None:
        self._survey, self._links = survey, survey.links
        self.index = index
        self.surface = survey.patches.patches[index].surface
        self.triangles = survey.patches.patches[index].triangles

    @cached_property
    def points(self) -> Floats:
        return self._links.vertices[distinct(self._links.triangles[self.triangles])]

    @cached_property
    def centroid(self) -> Vector:
        corners = self._links.vertices.take(self._links.triangles[self.triangles].T, axis=0)
        areas = self._links.areas[self.triangles] + np.finfo(float).tiny
        return np.asarray((areas @ corners).mean(axis=0) / areas.sum())

    @cached_property
    def middle(self) -> Vector:
        """A plane's centroid, or the point of the axis halfway along the region."""
        if isinstance(self.surface, Plane):
            normal = self.surface.normal
            return self.centroid - normal * float((self.centroid - self.surface.point) @ normal)
        assert isinstance(self.surface, Cylinder | Cone | Torus)
        heights = Axis.of(self.surface).heights(self.points)
        return Axis.of(self.surface).at(float(heights.min() + heights.max()) / 2)

    def width_along(self, direction: Vector) -> float:
        return float(np.ptp(self.points @ direction))

    @cached_property
    def concave(self) -> bool:
        """Whether the outside is towards the surface's centre, axis or tube's middle."""
        if self.surface is None or isinstance(self.surface, Plane):
            return False
        some = _spread(self.triangles)
        centres = self._links.vertices[self._links.triangles[some]].mean(axis=1)
        agreement = (normals_at(self.surface, centres) * self._links.normals[some]).sum(axis=1)
        return bool(agreement @ self._links.areas[some] < 0)

    @cached_property
    def coverage(self) -> float:
        """Degrees about its own axis."""
        assert isinstance(self.surface, Cylinder | Cone | Torus)
        return Axis.of(self.surface).coverage(self.points)

    @property
    def is_round(self) -> bool:
        return self.coverage > _ROUND

    def normals(self, points: Floats, triangles: Indices) -> Floats:
        """Outward, at points of these triangles."""
        if self.surface is None:
            return self._links.normals[triangles]
        if isinstance(self.surface, Plane):
            return np.broadcast_to(self.surface.normal, points.shape)
        return normals_at(self.surface, points) * (-1 if self.concave else 1)

    @cached_property
    def _rim(self) -> tuple[Indices, Indices, Indices]:
        """For each edge of its outline: the triangle, its side, and the patch beyond."""
        across = self._links.neighbours[self.triangles]
        beyond = np.where(across == NO_NEIGHBOUR, UNVISITED, self._survey.patches.of_triangle[across])
        rows, sides = np.nonzero(beyond != self.index)
        return self.triangles[rows], sides.astype(np.int32), beyond[rows, sides]

    @cached_property
    def neighbours(self) -> list["Region"]:
        return [self._survey.region(index) for index in distinct(self._rim[2]).tolist() if index != UNVISITED]

    @property
    def unvisited(self) -> Indices:
        """The triangles beside it that are in no patch."""
        triangles, sides, beyond = self._rim
        across = self._links.neighbours[triangles, sides]
        return np.asarray(across[(beyond == UNVISITED) & (across != NO_NEIGHBOUR)])

    @property
    def is_crowded(self) -> bool:
        return isinstance(self.surface, Plane) and len(self.neighbours) > _CROWDED

    @cached_property
    def borders(self) -> list["Border"]:
        """One for each neighbour, the longest first."""
        triangles, sides, beyond = self._rim
        starts, ends = (self._links.vertices[self._links.triangles[triangles, (sides + n) % 3]] for n in (0, 1))
        across, lengths = self._links.neighbours[triangles, sides], np.linalg.norm(ends - starts, axis=1)
        borders = []
        for rows in groups(beyond):
            other = None if beyond[rows[0]] == UNVISITED else self._survey.region(int(beyond[rows[0]]))
            length = float(lengths[rows].sum())
            borders.append(Border(self, other, starts[rows], ends[rows], length, triangles[rows], across[rows]))
        return sorted(borders, key=lambda border: -border.length)

    @property
    def tangent_neighbours(self) -> list["Region"]:
        return [border.other for border in self.borders if border.other and border.is_tangent]

    @cached_property
    def rings_beside(self) -> list["Region"]:
        """The neighbours that are turned about the same axis."""
        if isinstance(self.surface, Plane):
            return [other for other in self.neighbours if other._shares_axis(self)]
        return [other for other in self.neighbours if self._shares_axis(other)]

    def _shares_axis(self, other: "Region") -> bool:
        if self.surface is None or isinstance(self.surface, Plane | Sphere):
            return False
        axis = Axis(self.middle, self.surface.axis)
        return axis.carries(other.surface, float(axis.radii(self.points).max()))


@dataclass(frozen=True, eq=False)
class Border:
    """The edges between a region and one neighbour, unordered, each running with the region on its left."""

    own: Region
    other: Region | None
    """None on an open edge, and where the neighbourhood that was segmented ends."""
    starts: Floats
    ends: Floats
    length: float
    triangles: Indices
    across: Indices

    @cached_property
    def turn(self) -> float:
        """Degrees between the two surfaces' normals: positive over an outside edge, negative in an inside corner."""
        if self.other is None:
            return 180
        some = _spread(np.arange(len(self.starts), dtype=np.int32))
        points, runs = self.starts[some], self.ends[some] - self.starts[some]
        own, other = self.own.normals(points, self.triangles[some]), self.other.normals(points, self.across[some])
        twist = cross(own, other)
        turns = np.arctan2(np.linalg.norm(twist, axis=1), (own * other).sum(axis=1))
        return math.degrees(np.sort(np.copysign(turns, (twist * runs).sum(axis=1)))[len(turns) // 2])

    @property
    def is_tangent(self) -> bool:
        is_freeform = self.other is None or self.other.surface is None
        return abs(self.turn) < (_TANGENT_TO_TRIANGLES if is_freeform else _TANGENT)

    @property
    def is_concave(self) -> bool:
        return self.turn < 0 and not self.is_tangent

    @cached_property
    def _run(self) -> Vector:
        return np.asarray((self.ends - self.starts).sum(axis=0))

    @property
    def is_loop(self) -> bool:
        return math.hypot(*self._run) < 1e-6 * self.length

    @cached_property
    def direction(self) -> Vector | None:
        """If it is straight."""
        return unit(self._run) if math.hypot(*self._run) > 0.9999 * self.length else None


def _spread(indices: Indices) -> Indices:
    return indices[:: 1 + len(indices) // _SAMPLES]
