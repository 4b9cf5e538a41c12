"""The vertices in a box or a ball."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.areas import area_vectors
from models3d.geometry.box_tree import Rows, norms
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.placements import Floats, normal_matrix, place_points
from models3d.geometry.rays import unit_vectors
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.scene_search import checked_points, scene_search
from models3d.geometry.weld import weld

_MOST_VERTICES = 5_000_000


@dataclass(frozen=True, eq=False)
class Region:
    box: Floats
    """(2, 3)."""
    is_ball: bool = False
    """Only the ball that the box holds."""
    facing: ArrayLike | None = None
    """Only the vertices of triangles whose normal is within `degrees` of this."""
    degrees: float = 30

    def holds(self, columns: Floats) -> NDArray[np.bool_]:
        """For (3, n) points. The border is inside, also where float32 has moved a vertex off it."""
        centre, half = self.box.mean(axis=0), (self.box[1] - self.box[0]) / 2
        x, y, z = offsets = np.abs(columns - centre[:, None])
        reach = half + self.slack
        if self.is_ball:
            return np.asarray(x * x + y * y + z * z <= reach.max() ** 2)
        return np.asarray(np.logical_and.reduce(offsets <= reach[:, None]))

    @property
    def slack(self) -> Floats:
        return np.asarray(np.minimum(1.2e-7 * np.abs(self.box).max(axis=0), 1e-4 * norms(self.box[1] - self.box[0])))


@dataclass(frozen=True, eq=False)
class Vertices:
    """Each position of a part once."""

    parts: Rows
    points: Floats
    normals: Floats
    """Of the triangles around it (with `facing`, of those that face that way), weighted by area."""


def box_between(corners: ArrayLike) -> Floats:
    return np.sort(checked_points(corners), axis=0)


def vertices_in(scene: Scene, region: Region, parts: Sequence[int] | None = None) -> Vertices:
    """Of the given parts, or else of all whose role is `model`."""
    search = scene_search(scene)
    chosen = search.model_parts if parts is None else np.array(parts, np.intp)
    low, high = search.boxes[chosen].transpose(1, 0, 2)
    near = ((low <= region.box[1] + region.slack) & (high >= region.box[0] - region.slack)).all(axis=1)
    owners, points, normals, count = [np.empty(0, np.intp)], [np.empty((0, 3))], [np.empty((0, 3))], 0
    for index in chosen[near].tolist():
        part = scene.parts[index]
        own, facing = _of_part(scene.meshes[part.mesh], part, region)
        owners.append(np.full(len(own), index))
        points.append(own)
        normals.append(facing)
        if (count := count + len(own)) > _MOST_VERTICES:
            cause = f"The region holds more than {_MOST_VERTICES:,} vertices."
            raise MeshCueError(Code.MODEL_LIMIT, cause, "Choose a smaller region, or one part.")
    return Vertices(np.concatenate(owners), np.concatenate(points), np.concatenate(normals))


def _of_part(mesh: Mesh, part: Part, region: Region) -> tuple[Floats, Floats]:
    linear = part.placement[:3, :3]
    inside = region.holds(linear @ mesh.vertices.T + part.placement[:3, 3:])
    corners = np.flatnonzero(inside.take(mesh.triangles.ravel()))
    normals = (normal_matrix(linear) @ area_vectors(mesh.vertices, mesh.triangles.take(corners // 3, axis=0))).T
    normals *= outward_signs(mesh, corners // 3)[:, None]
    if region.facing is not None:
        least = (np.cos(np.radians(region.degrees)) - 1e-9) * norms(normals)
        facing = normals @ unit_vectors(region.facing)[0] > least
        corners, normals = corners[facing], normals[facing]
    points, numbers = weld(mesh.vertices.take(mesh.triangles.ravel()[corners], axis=0))
    sums = np.stack([np.bincount(numbers, column, len(points)) for column in normals.T], axis=1, dtype=np.float64)
    return place_points(part.placement, points), sums / np.maximum(norms(sums), 1e-300)[:, None]
