"""Asking all parts of a scene at once: boxes prune the parts, and the placings of one mesh share its search."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import Anchor
from models3d.geometry.areas import lengths
from models3d.geometry.batches import mesh_bounds
from models3d.geometry.box_tree import Bound, BoxTree, Rows, Search, groups, norms, padded
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.placements import Floats, keeps_shape, place_boxes, squared_scale, stack_placements
from models3d.geometry.scene import Scene
from models3d.geometry.triangle_search import Found, TriangleSearch, cross, nearest_weights

# Squared distances stay within float64 up to here.
_FARTHEST = 1e100


@dataclass(frozen=True, eq=False)
class Hits:
    """One row a query, on the triangles and in the file's frame. A miss has part -1, infinite distance and NaNs."""

    parts: Rows
    faces: NDArray[np.int64]
    barycentric: Floats
    points: Floats
    normals: Floats
    """The triangles' outward unit normals; zero for one without area."""
    distances: Floats

    def anchor(self, row: int) -> Anchor:
        first, second, third = self.barycentric[row].tolist()
        return Anchor(int(self.parts[row]), int(self.faces[row]), (first, second, third))


class SceneSearch:
    """What is kept between queries. It must not refer to its scene, or the scene would never be freed."""

    def __init__(self, scene: Scene) -> None:
        self._meshes = scene.meshes
        self._mesh_of = np.array([part.mesh for part in scene.parts])
        bounds, placements = mesh_bounds(scene.meshes), stack_placements(scene.parts)
        self._centres, self._linear = bounds.mean(axis=1), placements[:, :3, :3]
        # Searches work relative to a part's centre, where float64 has digits to spare.
        self._origins = placements[:, :3, 3] + np.einsum("ijk,ik->ij", self._linear, self._centres[self._mesh_of])
        self._keeps_shape = keeps_shape(self._linear)
        self._handedness = np.where(np.linalg.det(self._linear) < 0, -1, 1)
        self._scales = np.sqrt(squared_scale(self._linear))
        self._searches: dict[tuple[int, bytes], TriangleSearch] = {}
        self.model_parts = np.flatnonzero([part.role == "model" for part in scene.parts])
        self.boxes = padded(place_boxes(placements, bounds[self._mesh_of]))
        """(parts, 2, 3)."""

    def size(self, part: int) -> float:
        return float(norms(self.boxes[part, 1] - self.boxes[part, 0]))

    def nearest_on(self, part: int, points: Floats) -> Found:
        search, inverse = self._search(part)
        distances, faces = search.nearest((points - self._origins[part]) @ inverse.T)
        return distances * (self._scales[part] if self._keeps_shape[part] else 1), faces

    def first_hits_on(self, part: int, origins: Floats, directions: Floats) -> Found:
        search, inverse = self._search(part)
        return search.first_hits((origins - self._origins[part]) @ inverse.T, directions @ inverse.T)

    def all_hits_on(self, part: int, origin: Floats, direction: Floats) -> Found:
        search, inverse = self._search(part)
        return search.all_hits(inverse @ (origin - self._origins[part]), inverse @ direction)

    def best(self, count: int, part: int | None, bound: Bound, search: Search) -> tuple[Floats, Rows, Rows]:
        """Distances, parts and triangles, on the given part or else on any whose role is `model`."""
        if part is None and len(self.model_parts) > 1:
            distances, items, faces = self._tree.best(
                count, bound, lambda item, rows: search(int(self.model_parts[item]), rows)
            )
            return distances, np.where(items < 0, -1, self.model_parts[items]), faces
        only = int(self.model_parts[0]) if part is None else part
        distances, faces = search(only, np.arange(count))
        return distances, np.where(faces < 0, -1, only), faces

    def hits(self, parts: Rows, faces: Rows, targets: Floats, starts: Floats) -> Hits:
        """The spots of those triangles that are nearest to `targets`, with their distances from `starts`."""
        found = np.flatnonzero(parts >= 0)
        # As (corner, axis, n) and (axis, n): numpy is several times faster on long rows than on short ones.
        on, corners = parts[found], np.empty((3, 3, len(found)))
        sides = self._handedness[on]
        if one_part := len(on) and on.min() == on.max():
            on = on[:1]
        for rows in [slice(None)] if one_part else groups(self._mesh_of[on]):
            mesh, own = self._meshes[self._mesh_of[on[rows][0]]], faces[found[rows]]
            sides[rows] *= outward_signs(mesh, own)
            corners[:, :, rows] = mesh.vertices.take(mesh.triangles.take(own, axis=0).T, axis=0).transpose(0, 2, 1)
        corners -= self._centres.take(self._mesh_of[on], axis=0).T.copy()
        corners = np.einsum("ijn,cjn->cin", self._linear.take(on, axis=0).transpose(1, 2, 0).copy(), corners)
        origins = self._origins.take(on, axis=0).T
        aims, begins = (np.subtract(ends.take(found, axis=0).T, origins, order="C") for ends in (targets, starts))
        weights, spots = nearest_weights(corners.transpose(2, 0, 1), aims.T)
        facing = cross(corners[1] - corners[0], corners[2] - corners[0])
        sizes = sides * lengths(facing)
        normals = (facing / np.where(sizes == 0, 1, sizes)).T
        distances = np.full(len(parts), np.inf)
        distances[found] = lengths(begins - spots.T)
        vectors = np.full((3, len(parts), 3), np.nan)
        for vector, values in zip(vectors, (weights, (spots.T + origins).T, normals), strict=True):
            vector[found if len(found) < len(parts) else slice(None)] = values
        return Hits(parts, faces, vectors[0], vectors[1], vectors[2], distances)

    @cached_property
    def _tree(self) -> BoxTree:
        return BoxTree(self.boxes[self.model_parts])

    def _search(self, part: int) -> tuple[TriangleSearch, Floats]:
        """With the matrix that takes offsets from the part's centre into the search's frame."""
        index, linear, shared = int(self._mesh_of[part]), self._linear[part], self._keeps_shape[part]
        # Stretching changes which triangle is nearest, so a stretched part cannot share its mesh's search.
        key = (index, b"" if shared else linear.tobytes())
        if key not in self._searches:
            mesh = self._meshes[index]
            vertices = mesh.vertices - self._centres[index]
            self._searches[key] = TriangleSearch(vertices if shared else vertices @ linear.T, mesh.triangles)
        return self._searches[key], np.asarray(np.linalg.inv(linear) if shared else np.eye(3), np.float64)


_searches: WeakKeyDictionary[Scene, SceneSearch] = WeakKeyDictionary()


def scene_search(scene: Scene) -> SceneSearch:
    if scene not in _searches:
        _searches[scene] = SceneSearch(scene)
    return _searches[scene]


def checked_points(points: ArrayLike) -> Floats:
    """As (n, 3) float64."""
    array = np.asarray(points, dtype=np.float64).reshape(-1, 3)
    if not (usable := np.abs(array) < _FARTHEST).all():
        message = f"The point {array[usable.all(axis=1).argmin()].tolist()} is nowhere near the model."
        raise MeshCueError(Code.INVALID_INPUT, message, "Give a point in the file's frame, on or near the surface.")
    return array
