"""The triangle of a mesh that is nearest to a point, or first on a ray.

One tree over ten million triangles takes many seconds to build, and a mark needs a tiny part of it. So a large mesh is
cut into compact clusters, and a cluster's tree is built when a query first comes near it. A batch of queries that is
large enough to pay for one tree over everything gets that.
"""

from functools import cached_property

import igl
import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import (
    BoxTree,
    Rows,
    bounds_of,
    dots,
    morton_codes,
    norms,
    padded,
    point_bound,
    ray_bound,
)
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Triangles

Found = tuple[Floats, NDArray[np.int64]]
"""(n,) distances and triangles; infinity and -1 where there is none."""

_CLUSTER = 1 << 11
_SMALL_MESH = 1 << 13
_TRIANGLES_A_QUERY = 500
_MANY_POINTS = 1_000
# libigl holds the GIL, and uses several cores only for this many points. So fewer are spread among points at infinity,
# which it drops at the root.
_THREADED_POINTS = 10_000
_HANDS = 8
# libigl lets one ray in eight slip through a vertex that it is aimed at. So rays start this far aside, in sizes of the
# mesh and in a direction that no model favours, and the distance is then taken along the true ray.
_ASIDE = 1e-11 * np.array([0.5377, 0.3188, -0.7806])
# libigl misses a triangle when its area times the direction's length is under 1e-6, whatever the units.
_RAY_LENGTH = 1e10


class _Tree:
    def __init__(self, vertices: Floats, triangles: Triangles, faces: Rows) -> None:
        # libigl takes the arrays again with every query, and copies any that are not float64 and int64.
        self._arrays, self._faces = (vertices, triangles.astype(np.int64)), faces
        self._tree = igl.AABB()
        self._tree.init(*self._arrays)

    def nearest(self, points: Floats) -> Found:
        if len(points) < _MANY_POINTS:
            squares, faces, _ = self._tree.squared_distance(*self._arrays, np.ascontiguousarray(points))
            return np.sqrt(squares), self._faces[faces]
        # Neighbours take the same branches, which the processor then predicts.
        order = _cells(points).argsort(kind="stable")
        count = -(-max(len(points), _THREADED_POINTS) // _HANDS**2) * _HANDS**2
        # Each core takes one stretch of the list. Runs of neighbours are dealt out, or one would get all the slivers.
        dealt = np.arange(count).reshape(_HANDS, _HANDS, -1).swapaxes(0, 1).ravel()
        slots = np.empty_like(order)
        slots[order] = dealt.take(np.arange(len(points)) * count // len(points))
        queries = np.full((count, 3), np.inf)
        queries[slots] = points
        squares, faces, _ = self._tree.squared_distance(*self._arrays, queries)
        return np.sqrt(squares[slots]), self._faces[faces[slots]]

    def first_hits(self, origins: Floats, directions: Floats, stretch: float) -> Found:
        faces, steps, _ = self._tree.intersect_ray_first(*self._arrays, origins, directions * stretch)
        return np.where(faces < 0, np.inf, steps * stretch), np.where(faces < 0, -1, self._faces[faces])


class TriangleSearch:
    def __init__(self, vertices: Floats, triangles: Triangles) -> None:
        self._vertices, self._triangles = np.ascontiguousarray(vertices), triangles
        self._trees: dict[int, _Tree] = {}
        self._whole: _Tree | None = None

    def nearest(self, points: Floats) -> Found:
        if whole := self._whole_tree(len(points)):
            return whole.nearest(points)
        distances, _, faces = self._cluster_boxes.best(
            len(points), point_bound(points), lambda cluster, rows: self._tree(cluster).nearest(points[rows])
        )
        return distances, faces

    def first_hits(self, origins: Floats, directions: Floats) -> Found:
        """Distances are in lengths of each direction."""
        scales = norms(directions)
        units = np.ascontiguousarray(directions / scales[:, None])
        starts, stretch = self._aside(origins), _RAY_LENGTH / self._size**2
        if whole := self._whole_tree(len(origins)):
            distances, faces = whole.first_hits(starts, units, stretch)
        else:
            distances, _, faces = self._cluster_boxes.best(
                len(origins),
                ray_bound(starts, units),
                lambda cluster, rows: self._tree(cluster).first_hits(starts[rows], units[rows], stretch),
            )
        return self._along_true_rays(origins, units, distances, faces) / scales, faces

    def all_hits(self, origin: Floats, direction: Floats) -> Found:
        """Of one ray, nearest first. Trying each triangle of a cluster is many times quicker than building its tree."""
        scale = norms(direction)
        unit, start, stretch = direction / scale, self._aside(origin[None]), _RAY_LENGTH / self._size**2
        if len(self._triangles) <= _SMALL_MESH:
            tried = np.arange(len(self._triangles))
        else:
            clusters = self._cluster_boxes.candidates(np.zeros(1, np.intp), ray_bound(start, unit[None]))[1]
            tried = np.concatenate([np.empty(0, np.intp), *(self._clusters[cluster] for cluster in clusters)])
        triangles = self._triangles.take(tried, axis=0).astype(np.int64)
        hits = igl.ray_mesh_intersect(start[0], unit * stretch, self._vertices, triangles)
        faces, distances = tried[[hit[0] for hit in hits]], stretch * np.array([hit[1] for hit in hits])
        origins, units = (np.tile(vector, (len(faces), 1)) for vector in (origin, unit))
        distances = self._along_true_rays(origins, units, distances, faces) / scale
        order = distances.argsort(kind="stable")
        return distances[order], faces[order]

    def _aside(self, origins: Floats) -> Floats:
        return np.ascontiguousarray(origins + _ASIDE * (self._size + 1e-3 * norms(origins))[:, None])

    def _along_true_rays(self, origins: Floats, units: Floats, distances: Floats, faces: NDArray[np.int64]) -> Floats:
        hit = np.flatnonzero(faces >= 0)
        triangles = self._triangles[faces[hit]]
        a, normals = self._vertices[triangles[:, 0]], area_vectors(self._vertices, triangles).T
        slopes = dots(normals, units[hit])
        steep = np.abs(slopes) > 1e-6 * norms(normals)
        distances[hit[steep]] = np.maximum(dots(normals, a - origins[hit])[steep] / slopes[steep], 0)
        return distances

    def _whole_tree(self, queries: int) -> _Tree | None:
        count = len(self._triangles)
        if not self._whole and (count <= _SMALL_MESH or queries * _TRIANGLES_A_QUERY >= count):
            self._whole = _Tree(self._vertices, self._triangles, np.arange(count))
            self._trees.clear()
        return self._whole

    def _tree(self, cluster: int) -> _Tree:
        if cluster not in self._trees:
            faces = self._clusters[cluster]
            used, triangles = compact(self._triangles[faces], len(self._vertices))
            self._trees[cluster] = _Tree(self._vertices[used], triangles, faces)
        return self._trees[cluster]

    @cached_property
    def _size(self) -> float:
        return float(max(self._vertices.max(), -self._vertices.min())) or 1.0

    @cached_property
    def _clusters(self) -> list[Rows]:
        order = np.argsort(_cells(self._vertices)[self._triangles[:, 0]], kind="stable")
        return [order[chunk] for chunk in chunks(len(order), _CLUSTER)]

    @cached_property
    def _cluster_boxes(self) -> BoxTree:
        corners = (self._triangles.take(cluster, axis=0).ravel() for cluster in self._clusters)
        boxes = [bounds_of(self._vertices.take(own, axis=0)) for own in corners]
        return BoxTree(padded(np.array(boxes)))


def _cells(points: Floats) -> NDArray[np.uint16]:
    """The top bits of their Morton codes, which numpy sorts in linear time."""
    return (morton_codes(points) >> 14).astype(np.uint16)


def nearest_weights(corners: Floats, points: Floats) -> tuple[Floats, Floats]:
    """On (n, 3, 3) triangles, the (n, 3) weights of the spots nearest to (n, 3) points, and those spots.

    It tries the three sides as well as the inside, which keeps slivers and zero-area triangles exact.
    """
    # As (corner, axis, n), which numpy sums several times faster than short rows.
    ends = np.ascontiguousarray(corners.transpose(1, 2, 0))
    sides, offsets = ends[[1, 2, 0]] - ends, np.ascontiguousarray(points.T) - ends
    along = (_dots(offsets, sides) / np.maximum(_dots(sides, sides), 1e-300)).clip(0, 1)
    gaps = lengths(offsets - along[:, None] * sides)
    side = gaps == (least := gaps.min(axis=0))
    side[1] &= ~side[0]
    side[2] &= ~(side[0] | side[1])
    on_side = side * (1 - along) + (side * along)[[2, 0, 1]]
    inner = _dots(cross(sides, offsets), cross(sides[0], sides[1]))[[1, 2, 0]]
    inside = (inner > 0).all(axis=0)
    inner /= np.where(inside, inner.sum(axis=0), 1)
    inside &= lengths(np.einsum("cn,cin->in", inner, offsets)) <= least
    weights = np.where(inside, inner, on_side)
    return weights.T, (ends[0] + weights[1] * sides[0] - weights[2] * sides[2]).T


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...in,...in->...n", first, second))


def cross(first: Floats, second: Floats) -> Floats:
    """Of (..., 3, n) vectors."""
    product = np.empty(first.shape)
    for axis, one, other in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        row = np.multiply(first[..., one, :], second[..., other, :], out=product[..., axis, :])
        row -= first[..., other, :] * second[..., one, :]
    return product
