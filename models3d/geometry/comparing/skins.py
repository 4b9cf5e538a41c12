"""The surface of one or more bodies, with what a signed distance to it needs."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.areas import chunks
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import BoxTree, Rows, dots, morton_codes, norms, triangle_boxes
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.enclosure import is_closed, outward_signs, triangle_integrals
from models3d.geometry.matching import Body
from models3d.geometry.placements import Floats, normal_matrix, place_points
from models3d.geometry.scene import Matrix, Mesh
from models3d.geometry.solids import material_of
from models3d.geometry.topology import side_ends
from models3d.geometry.triangle_search import TriangleSearch, nearest_weights

Mask = NDArray[np.bool_]
Nearest = tuple[Rows, Floats, Floats]
"""For each point: the nearest triangle, the weights of the nearest spot on it, and that spot."""

MOST_TRIANGLES = 12_000_000
_ON_EDGE = 1e-7
LARGE = 200_000
_FEW_POINTS = 8_000
_STEPS = 6
# So few points a call keep a large mesh's search on the small trees that matching has built already.
_TRIANGLES_A_POINT = 512

_volumes: WeakKeyDictionary[Mesh, float | None] = WeakKeyDictionary()


class Skin:
    """Triangles are numbered through its bodies in order. Normals point outwards, whatever the winding."""

    def __init__(self, bodies: Sequence[Body], motion: Matrix | None = None) -> None:
        self.bodies, self.motion = list(bodies), np.eye(4) if motion is None else motion
        self.starts = np.cumsum([0, *(len(body.mesh.triangles) for body in bodies)])
        if self.starts[-1] > MOST_TRIANGLES:
            cause = f"That would compare {self.starts[-1]:,} triangles as one surface, over {MOST_TRIANGLES:,}."
            raise MeshCueError(Code.MODEL_LIMIT, cause, "Publish only the parts that are to be compared.")
        vertices, triangles, neighbours, normals, areas, count = [], [], [], [], [], 0
        for body, start in zip(bodies, self.starts.tolist(), strict=False):
            links, placement = connectivity(body.mesh), self.motion @ body.placement
            facing = links.normals @ normal_matrix(placement[:3, :3]).T
            stretch = norms(facing)
            sides = outward_signs(body.mesh, np.arange(len(stretch)))
            facing *= (sides / np.maximum(stretch, 1e-300))[:, None]
            vertices.append(place_points(placement, links.vertices))
            triangles.append(links.triangles + count)
            neighbours.append(np.where(links.neighbours == NO_NEIGHBOUR, NO_NEIGHBOUR, links.neighbours + start))
            normals.append(facing)
            areas.append(links.areas * stretch)
            count += len(links.vertices)
        self.vertices: Floats = _joined(vertices)
        self.triangles: NDArray[np.int32] = _joined(triangles)
        self.neighbours: NDArray[np.int32] = _joined(neighbours)
        self.normals: Floats = _joined(normals)
        self.areas: Floats = _joined(areas)

    @cached_property
    def size(self) -> float:
        """The diagonal of its box."""
        used = self.vertices.take(self.triangles[:: 1 + len(self.triangles) // 50_000].ravel(), axis=0)
        return float(np.linalg.norm([np.ptp(column) for column in used.T])) or 1e-100

    @cached_property
    def rim(self) -> NDArray[np.int32]:
        """(k, 2): the ends of its open edges. Those that cancel, as where two solids share an edge, are not open."""
        ends = side_ends(self.triangles, np.flatnonzero(self.neighbours.ravel() == NO_NEIGHBOUR).astype(np.int32))
        _, firsts, counts = np.unique(np.sort(ends, axis=1), axis=0, return_index=True, return_counts=True)
        return np.asarray(ends[firsts[counts == 1]])

    @cached_property
    def box_tree(self) -> BoxTree:
        """Over its triangles."""
        return BoxTree(triangle_boxes(self.vertices, self.triangles))

    def corners(self, triangles: Rows) -> Floats:
        return np.asarray(self.vertices.take(self.triangles.take(triangles, axis=0), axis=0))

    def turns(self, triangles: Rows) -> Floats:
        """(k, 3) radians to the triangle across each side; zero where there is none."""
        across = self.neighbours[triangles]
        turns = np.arccos(np.clip(dots(self.normals[across], self.normals[triangles, None]), -1, 1))
        return np.asarray(turns * (across != NO_NEIGHBOUR))

    def owners(self, triangles: Rows) -> Rows:
        """Indices into `bodies`."""
        return np.searchsorted(self.starts, triangles, "right") - 1

    def rows_of(self, owner: int, triangles: NDArray[np.integer]) -> Rows:
        """From a part's own triangle numbers."""
        own = self.bodies[owner].triangles
        return np.asarray((triangles if own is None else np.searchsorted(own, triangles)) + self.starts[owner])

    def around(self, vertices: NDArray[np.integer]) -> Rows:
        """The triangles that have any of them."""
        wanted = np.zeros(len(self.vertices), bool)
        wanted[vertices] = True
        first, second, third = wanted.take(self.triangles).T
        return np.flatnonzero(first | second | third)

    def nearest(self, points: Floats, enough: float = 0) -> Nearest:
        """A spot that is within `enough` will do in place of the nearest, and spares a large mesh its search tree."""
        found = np.empty(len(points), np.intp), np.empty_like(points), np.empty_like(points)
        if not len(points):
            return found
        waiting = np.argsort(morton_codes(points))
        if enough and len(self.triangles) > LARGE and len(points) > _FEW_POINTS:
            is_found = np.zeros(len(points), bool)
            for chunk in chunks(len(points)):
                rows = waiting[chunk]
                for column, values in zip(found, self.walk(points[rows]), strict=True):
                    column[rows] = values
                is_found[rows] = norms(found[2][rows] - points[rows]) <= enough
                if np.count_nonzero(is_found) < chunk.stop / 2 - _FEW_POINTS:
                    break
            waiting = waiting[~is_found[waiting]]
        if enough and len(self.triangles) > LARGE and len(waiting) and (local := self._locally(points[waiting])):
            for column, values in zip(found, local, strict=True):
                column[waiting] = values
            return found
        is_sparse = len(self.triangles) > LARGE and 8 * len(waiting) < len(self.triangles)
        step = len(self.triangles) // _TRIANGLES_A_POINT if is_sparse else max(len(self.triangles) // 256, 1 << 13)
        for chunk in chunks(len(waiting), step):
            for column, values in zip(found, self._searched(points[waiting[chunk]]), strict=True):
                column[waiting[chunk]] = values
        return found

    def walk(self, points: Floats) -> Nearest:
        """From a near vertex, across sides towards each point. On a fine mesh that mostly ends at the nearest spot."""
        tree, users = self._vertex_tree
        triangles, rows = users[tree.query(points, eps=1)[1]], np.arange(len(points))
        for _ in range(_STEPS):
            own = triangles[rows]
            (ax, ay, az), (bx, by, bz), (cx, cy, cz) = (
                (self.vertices.take(corner, axis=0) - points.take(rows, axis=0)).T
                for corner in self.triangles.take(own, axis=0).T
            )
            nx, ny, nz = self.normals.take(own, axis=0).T
            sides = ((ax, ay, az, bx, by, bz), (bx, by, bz, cx, cy, cz), (cx, cy, cz, ax, ay, az))
            within = np.array(
                [nx * (y * w - z * v) + ny * (z * u - x * w) + nz * (x * v - y * u) for x, y, z, u, v, w in sides]
            )
            within *= within.sum(axis=0)
            across = self.neighbours[own, within.argmin(axis=0)]
            goes_on = (within.min(axis=0) < 0) & (across != NO_NEIGHBOUR)
            rows = rows[goes_on]
            triangles[rows] = across[goes_on]
        return triangles, *nearest_weights(self.corners(triangles), points)

    def pseudonormals(self, triangles: Rows, weights: Floats) -> Floats:
        """Not of unit length. On a sharp edge or corner, one triangle's normal can give a distance the wrong sign."""
        normals, zeros = self.normals.take(triangles, axis=0), np.count_nonzero(weights < _ON_EDGE, axis=1)
        on_edge, on_corner = np.flatnonzero(zeros == 1), np.flatnonzero(zeros == 2)
        across = self.neighbours[triangles[on_edge], (weights[on_edge].argmin(axis=1) + 1) % 3]
        normals[on_edge] += self.normals[across] * (across != NO_NEIGHBOUR)[:, None]
        if len(on_corner):
            vertices = self.triangles[triangles[on_corner], weights[on_corner].argmax(axis=1)]
            fan = self.around(vertices)
            corners = self.corners(fan)
            ahead, behind = corners[:, [1, 2, 0]] - corners, corners[:, [2, 0, 1]] - corners
            angles = np.arctan2(2 * self.areas[fan, None], dots(ahead, behind))
            for axis, column in enumerate(self.normals[fan].T):
                sums = np.bincount(self.triangles[fan].ravel(), (angles * column[:, None]).ravel())
                normals[on_corner, axis] = sums[vertices]
        return np.asarray(normals)

    def on_rim(self, triangles: Rows, weights: Floats) -> Mask:
        at_rim = np.zeros(len(self.vertices), bool)
        at_rim[self.rim] = True
        is_open = self.neighbours[triangles, (weights.argmin(axis=1) + 1) % 3] == NO_NEIGHBOUR
        idle = weights < _ON_EDGE
        on_corner = np.count_nonzero(idle, axis=1) == 2
        return np.asarray(
            (at_rim[self.triangles[triangles]] | idle).all(axis=1) & (on_corner | idle.any(axis=1) & is_open)
        )

    @cached_property
    def _search(self) -> TriangleSearch:
        return TriangleSearch(self.vertices - self.vertices[0], self.triangles)

    @cached_property
    def _vertex_tree(self) -> tuple[KDTree, Rows]:
        """With a triangle at each of its vertices."""
        users = np.full(len(self.vertices), -1)
        users[self.triangles[:, 0]] = np.arange(len(self.triangles))
        tree = KDTree(self.vertices[users >= 0], leafsize=32, balanced_tree=False, compact_nodes=False)
        return tree, users[users >= 0]

    def _locally(self, points: Floats) -> Nearest | None:
        """With a tree over only the triangles that can be nearest, if the points lie together and those are few."""
        reach = 1.001 * np.max(self._vertex_tree[0].query(points, eps=1)[0])
        outside = np.zeros(len(self.vertices), np.uint8)
        for axis, (own, asked) in enumerate(zip(self.vertices.T, points.T, strict=True)):
            outside |= (own < asked.min() - reach).view(np.uint8) << axis
            outside |= (own > asked.max() + reach).view(np.uint8) << (axis + 3)
        first, second, third = outside.take(self.triangles).T
        near = np.flatnonzero(first & second & third == 0)
        if not 0 < len(near) < len(self.triangles) / 16:
            return None
        used, triangles = compact(self.triangles[near], len(self.vertices))
        found = near[TriangleSearch(self.vertices[used] - points[0], triangles).nearest(points - points[0])[1]]
        return found, *nearest_weights(self.corners(found), points)

    def _searched(self, points: Floats) -> Nearest:
        if len(self.bodies) > 1:
            triangles = self._search.nearest(points - self.vertices[0])[1].astype(np.intp)
            return triangles, *nearest_weights(self.corners(triangles), points)
        from_file = self.motion @ self.bodies[0].frame
        hits = self.bodies[0].closest(place_points(np.linalg.inv(from_file).astype(np.float64), points))
        return self.rows_of(0, hits.faces), hits.barycentric, place_points(from_file, hits.points)


def enclosed_volume(mesh: Mesh) -> float | None:
    """Of its triangles; None where it is not closed."""
    if mesh not in _volumes:
        _volumes[mesh] = triangle_integrals(material_of(mesh))[1] if is_closed(mesh) else None
    return _volumes[mesh]


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """A single one is not copied."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
