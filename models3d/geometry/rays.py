"""Where rays meet a scene, and how thick the wall behind a place is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import Anchor, part_at
from models3d.geometry.box_tree import norms, ray_bound
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.placements import Floats, normal_matrix
from models3d.geometry.scene import Mesh, Scene
from models3d.geometry.scene_search import Hits, checked_points, scene_search

# In sizes of the part: how near two crossings are when they are one, and how far from its mesh a true place may lie.
_STEP = 1e-7
_MESH_SLACK = 1e-5
_CAD_SLACK = 5e-3
_NEWTON_STEPS = 6


@dataclass(frozen=True)
class _Crossing:
    anchor: Anchor
    distance: float
    leaves: bool
    """The ray meets the triangle from behind."""


def cast(scene: Scene, origins: ArrayLike, directions: ArrayLike, part: int | None = None) -> Hits:
    """The first triangle, front or back, on each ray: on the given part or else on any whose role is `model`.

    Origins are (n, 3). Directions are (n, 3) or one for all, of any length.
    """
    starts, search = checked_points(origins), scene_search(scene)
    ways = np.broadcast_to(unit_vectors(directions), starts.shape)
    if part is not None:
        part_at(scene, part)
    distances, parts, faces = search.best(
        len(starts),
        part,
        ray_bound(starts, ways),
        lambda index, rows: search.first_hits_on(index, starts[rows], ways[rows]),
    )
    return search.hits(parts, faces, starts + np.where(parts < 0, 0, distances)[:, None] * ways, starts)


def unit_vectors(directions: ArrayLike) -> Floats:
    vectors = np.asarray(directions, dtype=np.float64).reshape(-1, 3)
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    if not (np.isfinite(largest) & (largest > 0)).all():
        raise MeshCueError(Code.INVALID_INPUT, "A direction has no length.", "Give one such as [0, 0, 1].")
    vectors = vectors / largest
    return np.asarray(vectors / norms(vectors)[:, None])


def thickness_at(scene: Scene, part: int, point: ArrayLike, normal: ArrayLike) -> float | None:
    """From a place on the part, against its outward normal, to where the material ends; for CAD, to the true face.

    None where the ray never comes out through a surface, as behind an open sheet.
    """
    start, way = checked_points(point)[0], -unit_vectors(normal)[0]
    mesh = scene.meshes[part_at(scene, part).mesh]
    slack = scene_search(scene).size(part) * (_MESH_SLACK if mesh.brep is None else _CAD_SLACK)
    behind = _beyond(_crossings(scene, part, start, way), slack, own_leaves=False)
    # An entry is into another shell that overlaps this one.
    depths = 1 + np.cumsum([-1 if crossing.leaves else 1 for crossing in behind])
    end = behind[int(np.argmax(depths == 0))] if (depths == 0).any() else None
    if not behind or depths[-1]:
        # The triangles may face the wrong way. In a closed mesh, the material is on the side with an odd count.
        ahead = _beyond(_crossings(scene, part, start, -way), slack, own_leaves=True)
        if len(behind) % 2 != len(ahead) % 2 and _is_closed(mesh):
            end, way = (behind[0], way) if len(behind) % 2 else (ahead[0], -way)
    if end is None:
        return None
    exact = true_hit(scene, end.anchor, start, way, end.distance)
    return exact[0] if exact else end.distance


def _beyond(crossings: Iterator[_Crossing], slack: float, *, own_leaves: bool) -> list[_Crossing]:
    """Without the place's own triangle, which a place on a true CAD face lies a little off."""
    found = list(crossings)
    return found[1:] if found and found[0].distance <= slack and found[0].leaves == own_leaves else found


def _is_closed(mesh: Mesh) -> bool:
    surface = connectivity(mesh)
    return bool((surface.neighbours[surface.areas > 0] != NO_NEIGHBOUR).all())


def true_hit(scene: Scene, anchor: Anchor, origin: Floats, way: Floats, distance: float) -> tuple[float, Floats] | None:
    """For CAD: the distance along a unit direction to the face whose triangle the ray hit, and the normal there.

    None for a plain mesh, and where the ray passes the true face by.
    """
    part = scene.parts[anchor.part]
    mesh = scene.meshes[part.mesh]
    if mesh.brep is None or mesh.triangle_faces is None:
        return None
    from models3d.geometry.brep.faces import project_onto_face

    linear, size = part.placement[:3, :3], scene_search(scene).size(anchor.part)
    inverse = np.linalg.pinv(linear)
    start, along, reach = inverse @ (origin - part.placement[:3, 3]), inverse @ way, distance
    for _ in range(_NEWTON_STEPS):
        guess = start + reach * along
        spot, normal = project_onto_face(mesh.brep, int(mesh.triangle_faces[anchor.face]), guess)
        if abs(slope := float(normal @ along)) < 1e-9 * norms(along):
            break
        reach += float(normal @ (spot - guess)) / slope
        if norms(linear @ (spot - guess)) < _STEP * size:
            outward = outward_signs(mesh, anchor.face) * unit_vectors(normal_matrix(linear) @ normal)[0]
            return (reach, outward) if reach > 0 else None
    return None


def hits_along(scene: Scene, part: int, start: Floats, way: Floats) -> Hits:
    """Every triangle of the part on one ray with a unit direction, nearest first."""
    search = scene_search(scene)
    distances, faces = search.all_hits_on(part, start, way)
    spots = start + distances[:, None] * way
    return search.hits(np.full(len(faces), part), faces, spots, np.broadcast_to(start, spots.shape))


def _crossings(scene: Scene, part: int, start: Floats, way: Floats) -> Iterator[_Crossing]:
    """Triangles that it meets at one spot count once."""
    step = _STEP * scene_search(scene).size(part)
    hits = hits_along(scene, part, start + step * way, way)
    for row in np.flatnonzero(np.diff(hits.distances, prepend=-np.inf) > step).tolist():
        yield _Crossing(hits.anchor(row), step + float(hits.distances[row]), bool(hits.normals[row] @ way > 0))
