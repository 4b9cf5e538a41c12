"""The least distance between two sets of triangles.

It lies between a vertex and a triangle, or between two edges, or it is zero where an edge pierces a triangle. Boxes
first drop what is too far from the other set to matter. A line is triangles (a, b, b), and a point is (a, a, a).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models3d.geometry.areas import chunks
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import BoxTree, Rows, bounds_of, dots, norms, triangle_boxes
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Vector
from models3d.geometry.scene import Triangles
from models3d.geometry.triangle_search import TriangleSearch, nearest_weights
from models3d.geometry.weld import weld

# Between dense surfaces that run alongside, every edge is nearly as close as the closest. Past this many, those that
# could improve the distance by less than this share of it are left out.
_MANY_EDGES = 5_000
_SHARE = 1e-4


@dataclass(frozen=True, eq=False)
class Span:
    start: Vector
    end: Vector

    @property
    def length(self) -> float:
        return float(norms(self.end - self.start))

    def reversed(self) -> "Span":
        return Span(self.end, self.start)


def shortest(starts: Floats, ends: Floats) -> Span:
    row = norms(ends - starts).argmin()
    return Span(starts[row], ends[row])


class Sheet:
    """Triangles in the file's frame, with the trees that searching them needs."""

    def __init__(self, vertices: Floats, triangles: Triangles) -> None:
        self.vertices, self.triangles = vertices, triangles

    @classmethod
    def through(cls, points: Floats) -> "Sheet":
        """A line through the points, or the one point."""
        starts = np.arange(max(len(points) - 1, 1), dtype=np.int32)
        ends = np.minimum(starts + 1, len(points) - 1)
        return cls(points, np.stack([starts, ends, ends], axis=1))

    def nearest(self, points: Floats) -> Floats:
        faces = self.search.nearest(points - self.vertices[0])[1]
        return nearest_weights(self.vertices[self.triangles[faces]], points)[1]

    def distances(self, points: Floats) -> Floats:
        return self.search.nearest(points - self.vertices[0])[0]

    def near(self, other: "Sheet", slack: float = 0) -> Rows:
        """Every triangle that comes within `slack` of being the nearest to `other`, and some more."""
        at_most = np.inf

        def bound(_: Rows, boxes: Floats) -> Floats:
            nonlocal at_most
            distances, radii = other.distances(boxes.mean(axis=1)), norms(boxes[:, 1] - boxes[:, 0]) / 2
            at_most = min(at_most, (distances + radii).min())
            return np.where(distances - radii <= (at_most + slack) * (1 + 1e-9), 0, np.inf)

        return self._tree.candidates(np.zeros(1, np.intp), bound)[1]

    @cached_property
    def box(self) -> Floats:
        return bounds_of(self.vertices)

    @cached_property
    def search(self) -> TriangleSearch:
        """Relative to the first vertex."""
        return TriangleSearch(self.vertices - self.vertices[0], self.triangles)

    @cached_property
    def _tree(self) -> BoxTree:
        return BoxTree(triangle_boxes(self.vertices, self.triangles))


class _Facing:
    """The vertices and edges of a sheet that may be nearest to another."""

    def __init__(self, sheet: Sheet, other: Sheet) -> None:
        used, triangles = compact(sheet.triangles[sheet.near(other)], len(sheet.vertices))
        self._points, numbers = weld(sheet.vertices[used])
        self._other, self._distances = other, other.distances(self._points)
        self._edges = weld(np.sort(numbers[triangles][:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1))[0]
        self._lengths = norms(self._points[self._edges[:, 1]] - self._points[self._edges[:, 0]])
        closest = self._points[[self._distances.argmin()]]
        self.from_vertex = Span(closest[0], other.nearest(closest)[0])

    def piercing(self) -> Vector | None:
        long_enough = (self._distances[self._edges].sum(axis=1) <= self._lengths * (1 + 1e-9)) & (self._lengths > 0)
        if not long_enough.any():
            return None
        starts, ends = self._points[self._edges[long_enough].T]
        shares = self._other.search.first_hits(starts - self._other.vertices[0], ends - starts)[0]
        row = shares.argmin()
        return starts[row] + shares[row] * (ends[row] - starts[row]) if shares[row] <= 1 else None

    def edges_within(self, distance: float) -> Floats:
        """(k, 2, 3). What keeps away from both ends of an edge cannot come much nearer to its middle."""
        squares = self._distances[self._edges].min(axis=1) ** 2 - self._lengths**2 / 4
        rivals = squares < distance**2
        if rivals.sum() > _MANY_EDGES:
            rivals = squares < (distance * (1 - _SHARE)) ** 2
        return np.asarray(self._points[self._edges[rivals]])


def separation(first: Sheet, second: Sheet) -> Span:
    ours, theirs = _Facing(first, second), _Facing(second, first)
    best = min(ours.from_vertex, theirs.from_vertex.reversed(), key=lambda span: span.length)
    if not best.length:
        return best
    for facing in (ours, theirs):
        if (point := facing.piercing()) is not None:
            return Span(point, point)
    edges, others = ours.edges_within(best.length), theirs.edges_within(best.length)
    if not len(edges) or not len(others):
        return best
    tree = BoxTree(np.sort(others, axis=1))
    boxes = np.sort(edges, axis=1)

    def bound(rows: Rows, nodes: Floats) -> Floats:
        own = boxes.take(rows, axis=0)
        gaps = norms(np.maximum(np.maximum(nodes[:, 0] - own[:, 1], own[:, 0] - nodes[:, 1]), 0))
        return np.where(gaps < best.length * (1 - 1e-12), gaps, np.inf)

    for chunk in chunks(len(edges), 256):
        rows, matches, _ = tree.candidates(np.arange(*chunk.indices(len(edges))), bound)
        if len(rows):
            found = shortest(*_between_edges(edges[rows], others[matches]))
            best = found if found.length < best.length * (1 - 1e-12) else best
    return best


def _between_edges(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """A point on each, the nearest pair where that lies inside both. Their ends are vertices, and were tried."""
    along, across, offset = first[:, 1] - first[:, 0], second[:, 1] - second[:, 0], second[:, 0] - first[:, 0]
    normals = np.cross(along, across)
    squares = np.maximum(dots(normals, normals), 1e-200)
    ours, theirs = (np.clip(dots(np.cross(offset, way), normals) / squares, 0, 1)[:, None] for way in (across, along))
    return first[:, 0] + ours * along, second[:, 0] + theirs * across
