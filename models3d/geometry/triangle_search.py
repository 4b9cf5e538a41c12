"""The triangle of a mesh that is nearest to a point, or first on a ray.

One tree over ten million triangles takes many seconds to build, and a mark needs a tiny part of it. So a large mesh is
cut into compact clusters, and a cluster's tree is built when a query first comes near it. A batch of queries that is
large enough to pay for one tree over everything gets that.
"""

from functools import cached_property

import igl
import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks, lengths
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import BoxTree, Rows, dots, morton_codes, norms, padded, point_bound, ray_bound
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Triangles

Found = tuple[Floats, NDArray[np.int64]]
"""(n,) distances and triangles; infinity and -1 where there is none."""

_CLUSTER = 1 << 11
_SMALL_MESH = 1 << 13
_TRIANGLES_A_QUERY = 500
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
        squares, faces, _ = self._tree.squared_distance(*self._arrays, np.ascontiguousarray(points))
        return np.sqrt(squares), self._faces[faces]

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
        starts = np.ascontiguousarray(origins + _ASIDE * (self._size + 1e-3 * norms(origins))[:, None])
        stretch = _RAY_LENGTH / self._size**2
        if whole := self._whole_tree(len(origins)):
            distances, faces = whole.first_hits(starts, units, stretch)
        else:
            distances, _, faces = self._cluster_boxes.best(
                len(origins),
                ray_bound(starts, units),
                lambda cluster, rows: self._tree(cluster).first_hits(starts[rows], units[rows], stretch),
            )
        hit = np.flatnonzero(faces >= 0)
        a, b, c = self._vertices.take(self._triangles[faces[hit]].T, axis=0)
        normals = np.cross(b - a, c - a)
        slopes = dots(normals, units[hit])
        steep = np.abs(slopes) > 1e-6 * norms(normals)
        distances[hit[steep]] = np.maximum(dots(normals, a - origins[hit])[steep] / slopes[steep], 0)
        return distances / scales, faces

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
        # The top 16 bits are enough, and numpy sorts those in linear time.
        cells = (morton_codes(self._vertices) >> 14).astype(np.uint16)
        order = np.argsort(cells[self._triangles[:, 0]], kind="stable")
        return [order[chunk] for chunk in chunks(len(order), _CLUSTER)]

    @cached_property
    def _cluster_boxes(self) -> BoxTree:
        boxes = []
        for cluster in self._clusters:
            columns = self._vertices.take(self._triangles.take(cluster, axis=0).ravel(), axis=0).T
            boxes.append([[column.min() for column in columns], [column.max() for column in columns]])
        return BoxTree(padded(np.array(boxes)))


def nearest_weights(corners: Floats, points: Floats) -> tuple[Floats, Floats]:
    """On (n, 3, 3) triangles, the (n, 3) weights of the spots nearest to (n, 3) points, and those spots.

    It tries the three sides as well as the inside, which keeps slivers and zero-area triangles exact.
    """
    # As (corner, axis, n), which numpy sums several times faster than short rows.
    ends = np.ascontiguousarray(corners.transpose(1, 2, 0))
    sides, offsets = ends[[1, 2, 0]] - ends, np.ascontiguousarray(points.T) - ends
    along = np.clip((offsets * sides).sum(axis=1) / np.maximum((sides * sides).sum(axis=1), 1e-300), 0, 1)
    gaps = lengths(offsets - along[:, None] * sides)
    side = gaps.argmin(axis=0) == np.arange(3)[:, None]
    on_side = side * (1 - along) + (side * along)[[2, 0, 1]]
    inner = (_cross(sides, offsets) * _cross(sides[:1], sides[1:2])).sum(axis=1)[[1, 2, 0]]
    inside = (inner > 0).all(axis=0)
    inner /= np.where(inside, inner.sum(axis=0), 1)
    inside &= lengths((inner[:, None] * offsets).sum(axis=0)) <= gaps.min(axis=0)
    weights = np.where(inside, inner, on_side)
    return weights.T, (ends[0] + weights[1] * sides[0] - weights[2] * sides[2]).T


def _cross(first: Floats, second: Floats) -> Floats:
    """Of (k, 3, n) vectors."""
    return first[:, [1, 2, 0]] * second[:, [2, 0, 1]] - first[:, [2, 0, 1]] * second[:, [1, 2, 0]]
