"""The surface of one or more bodies, with what a signed distance to it needs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import Rows, dots, morton_codes, norms
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.enclosure import is_inside_out
from models3d.geometry.matching import Body
from models3d.geometry.placements import Floats, normal_matrix, place_points
from models3d.geometry.scene import Matrix
from models3d.geometry.topology import side_ends
from models3d.geometry.triangle_search import TriangleSearch, nearest_weights

Mask = NDArray[np.bool_]

MOST_TRIANGLES = 12_000_000
_ON_EDGE = 1e-7
_LARGE = 200_000
# So few points a call keep a large mesh's search on the small trees that matching has built already.
_TRIANGLES_A_POINT = 512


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
            side = -1 if body.mesh.brep is None and is_inside_out(body.mesh) else 1
            facing *= (side / np.maximum(stretch, 1e-300))[:, None]
            vertices.append(place_points(placement, links.vertices))
            triangles.append(links.triangles + count)
            neighbours.append(np.where(links.neighbours == NO_NEIGHBOUR, NO_NEIGHBOUR, links.neighbours + start))
            normals.append(facing)
            areas.append(links.areas * stretch)
            count += len(links.vertices)
        self.vertices, self.triangles, self.neighbours, self.normals, self.areas = (
            arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
            for arrays in (vertices, triangles, neighbours, normals, areas)
        )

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
        return ends[firsts[counts == 1]]

    def corners(self, triangles: Rows) -> Floats:
        return np.asarray(self.vertices.take(self.triangles.take(triangles, axis=0), axis=0))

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

    def nearest(self, points: Floats) -> tuple[Rows, Floats, Floats]:
        """For each: the nearest triangle, the weights of the nearest spot on it, and that spot."""
        triangles, weights, feet = np.empty(len(points), np.intp), np.empty_like(points), np.empty_like(points)
        if not len(points):
            return triangles, weights, feet
        order, count = np.argsort(morton_codes(points)), len(self.triangles)
        if len(self.bodies) > 1:
            triangles[order] = self._search.nearest(points[order] - self.vertices[0])[1]
            return triangles, *nearest_weights(self.corners(triangles), points)
        body = self.bodies[0]
        from_file = self.motion @ body.frame
        asked = place_points(np.linalg.inv(from_file).astype(np.float64), points)
        is_sparse = count > _LARGE and 4 * len(points) < count
        for chunk in chunks(len(points), count // _TRIANGLES_A_POINT if is_sparse else max(count // 256, 1 << 13)):
            rows = order[chunk]
            hits = body.closest(asked[rows])
            triangles[rows], weights[rows], feet[rows] = self.rows_of(0, hits.faces), hits.barycentric, hits.points
        return triangles, weights, place_points(from_file, feet)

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
