"""The triangle of a mesh that is nearest to a point.

One tree over ten million triangles takes many seconds to build, and a mark needs a tiny part of it. So a large mesh is
cut into compact clusters, and a cluster's tree is built when a query first comes near it.
"""

from collections.abc import Callable
from typing import TypeVar

import igl
import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.batches import compact
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Triangles

_CLUSTER = 1 << 13
_GRID_BITS = 5
# A cell's bits along one axis, spaced out so that three axes interleave into a Morton code.
_SPREAD = np.array(
    [sum((cell >> bit & 1) << 3 * bit for bit in range(_GRID_BITS)) for cell in range(1 << _GRID_BITS)], np.uint16
)

Found = TypeVar("Found")


class TriangleSearch:
    def __init__(self, vertices: Floats, triangles: Triangles) -> None:
        self._vertices, self._triangles = np.ascontiguousarray(vertices), triangles
        self._trees: dict[int, tuple[igl.AABB, Floats, NDArray[np.int64]]] = {}
        self._clusters = [np.arange(len(triangles))]
        if len(triangles) > _CLUSTER:
            order = np.argsort(_cells(vertices)[triangles[:, 0]], kind="stable")
            self._clusters = [order[chunk] for chunk in chunks(len(order), _CLUSTER)]
        self._boxes = np.array([self._box(cluster) for cluster in self._clusters])

    def nearest_triangle(self, point: Floats) -> int:
        return nearest_among(self._boxes, point, lambda cluster: self._nearest_in(cluster, point))[0]

    def _box(self, cluster: NDArray[np.intp]) -> list[list[float]]:
        columns = self._vertices.take(self._triangles.take(cluster, axis=0).ravel(), axis=0).T
        return [[column.min() for column in columns], [column.max() for column in columns]]

    def _nearest_in(self, cluster: int, point: Floats) -> tuple[int, float]:
        if cluster not in self._trees:
            used, triangles = compact(self._triangles[self._clusters[cluster]], len(self._vertices))
            # libigl takes the arrays again with every query, and copies any that are not float64 and int64.
            arrays = self._vertices[used], triangles.astype(np.int64)
            tree = igl.AABB()
            tree.init(*arrays)
            self._trees[cluster] = tree, *arrays
        tree, vertices, corners = self._trees[cluster]
        squares, faces, _ = tree.squared_distance(vertices, corners, point[None])
        return int(self._clusters[cluster][faces[0]]), float(np.sqrt(squares[0]))


def nearest_among(boxes: Floats, point: Floats, search: Callable[[int], tuple[Found, float]]) -> tuple[Found, float]:
    """The best of `search(i)`, a result and its distance, trying only the (k, 2, 3) boxes that could hold a better."""
    gaps = np.maximum(np.maximum(boxes[:, 0] - point, point - boxes[:, 1]), 0)
    reach = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
    first = int(reach.argmin())
    best = search(first)
    reach[first] = np.inf
    rivals = np.flatnonzero(reach < best[1])
    for rival in rivals[np.argsort(reach[rivals], kind="stable")].tolist():
        if reach[rival] >= best[1]:
            break
        best = min(best, search(rival), key=lambda found: found[1])
    return best


def _cells(vertices: Floats) -> NDArray[np.uint16]:
    cells = np.zeros(len(vertices), np.uint16)
    for axis, column in enumerate(vertices.T):
        low, high = column.min(), column.max()
        steps = (column - low) / (high - low or 1) * len(_SPREAD)
        cells |= _SPREAD.take(steps.astype(np.intp), mode="clip") << axis
    return cells
