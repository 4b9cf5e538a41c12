"""A scene that another server made of a file, set against this server's own reading of it.

CAD is meshed differently by another kernel or release, and marks name triangles. Snapping them to new triangles would
move them and blur regions, so where the meshes differ the other server's is kept.
"""

import zipfile
from dataclasses import replace
from typing import IO, Any, BinaryIO, cast, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.files.materials import Role
from meshcue.contract.files.project_archive import damaged
from meshcue.contract.notices import Notice
from models3d.geometry.artifact import read_artifact
from models3d.geometry.importing import checked
from models3d.geometry.nearest import closest_points
from models3d.geometry.placements import Floats, place_points, stack_placements
from models3d.geometry.scene import NO_MATERIAL, Mesh, Scene
from models3d.geometry.summary import summarise

NOTICE = Notice(
    code="MESH_FROM_ARCHIVE",
    message=(
        "This server reads the file into other triangles than the one that it was imported from. "
        "So that marks stay where they were made, it is shown and measured as the archive has it."
    ),
)
# Two meshes of one model: this share of each one's vertices lies within so much of the model's size of the other.
_SHARE, _NEAR = 0.98, 0.005
_SAMPLES = 20_000


def read_foreign(stream: IO[bytes]) -> Scene:
    """With the checks that a model file gets, and those that our own readers never need."""
    with zipfile.ZipFile(stream) as arrays:
        # They would unpack past the archive's limits.
        _require(all(entry.compress_type == zipfile.ZIP_STORED for entry in arrays.infolist()))
    stream.seek(0)
    scene = read_artifact(cast(BinaryIO, stream))
    for mesh in scene.meshes:
        _check_arrays(mesh)
    for index, group in enumerate(scene.groups):
        _require(isinstance(group.name, str) and _is_within(group.parent, index))
    for part in scene.parts:
        _require(isinstance(part.name, str) and part.role in get_args(Role) and _is_within(part.plate, 2**31))
        _require(part.mesh is not None and _is_within(part.mesh, len(scene.meshes)))
        _require(_is_within(part.group, len(scene.groups)) and _has_shape(part.placement, (4, 4), np.float64))
    return checked(scene)


def same_triangles(first: Scene, second: Scene) -> bool:
    """But for the last digits, in which processors may differ."""
    if [part.mesh for part in first.parts] != [part.mesh for part in second.parts]:
        return False
    return _alike(stack_placements(first.parts), stack_placements(second.parts)) and all(
        np.array_equal(one.triangles, other.triangles) and _alike(one.vertices, other.vertices)
        for one, other in zip(first.meshes, second.meshes, strict=True)
    )


def adopted(foreign: Scene, own: Scene) -> Scene:
    """The foreign shapes with our own materials and pictures, which then need no checking."""
    reach = _NEAR * float(np.linalg.norm(np.ptp(np.asarray(summarise(own).bounds), axis=0)))
    for one, other in ((foreign, own), (own, foreign)):
        if np.mean(closest_points(other, _some_vertices(one)).distances <= reach) < _SHARE:
            raise damaged("a mesh is not of the model that its file holds")
    count, is_cad = len(own.materials), any(mesh.brep for mesh in own.meshes)
    _require(is_cad or not any(mesh.brep for mesh in foreign.meshes))
    meshes = [
        mesh
        if (chosen := mesh.triangle_materials) is None
        else replace(mesh, triangle_materials=np.where((chosen >= 0) & (chosen < count), chosen, NO_MATERIAL))
        for mesh in foreign.meshes
    ]
    parts = [part if _is_within(part.material, count) else replace(part, material=None) for part in foreign.parts]
    return Scene(meshes, parts, foreign.groups, own.materials, own.images, [*own.notices, NOTICE])


def has_triangle(scene: Scene, part: int, face: int, corners: ArrayLike | None) -> bool:
    if not 0 <= part < len(scene.parts):
        return False
    mesh = scene.meshes[scene.parts[part].mesh]
    if not 0 <= face < len(mesh.triangles):
        return False
    if corners is None:
        return True
    found = place_points(scene.parts[part].placement, mesh.vertices[mesh.triangles[face]].astype(np.float64))
    # Stored corners are rounded, and those of a triangle that is a single point to nine decimals.
    slack = 1e-6 * (np.ptp(found, axis=0).max() or 1) + 1e-9 * np.abs(found).max()
    return bool(np.abs(found - np.asarray(corners)).max() <= slack)


def _some_vertices(scene: Scene) -> Floats:
    """Of the parts that `closest_points` searches."""
    parts = [part for part in scene.parts if part.role == "model"]
    random, each, found = np.random.default_rng(), max(_SAMPLES // len(parts), 3), []
    for part in parts:
        mesh = scene.meshes[part.mesh]
        corners = mesh.triangles.ravel()
        chosen = corners if len(corners) <= each else random.choice(corners, each)
        found.append(place_points(part.placement, mesh.vertices[chosen].astype(np.float64)))
    return np.concatenate(found)


def _check_arrays(mesh: Mesh) -> None:
    vertices, triangles = len(mesh.vertices), len(mesh.triangles)
    _require(any(_has_shape(mesh.vertices, (vertices, 3), kind) for kind in (np.float32, np.float64)))
    _require(_has_shape(mesh.triangles, (triangles, 3), np.int32))
    optional = (
        (mesh.normals, (vertices, 3), np.float32),
        (mesh.uvs, (vertices, 2), np.float32),
        (mesh.second_uvs, (vertices, 2), np.float32),
        (mesh.vertex_colors, (vertices, 4), np.uint8),
        (mesh.triangle_colors, (triangles, 4), np.uint8),
        (mesh.triangle_materials, (triangles,), np.int32),
        (mesh.triangle_faces, (triangles,), np.int32),
    )
    _require(all(rows is None or _has_shape(rows, shape, kind) for rows, shape, kind in optional))


def _has_shape(rows: NDArray[Any], shape: tuple[int, ...], kind: type[np.generic]) -> bool:
    return rows.shape == shape and rows.dtype == kind


def _is_within(index: object, count: int) -> bool:
    return index is None or (type(index) is int and 0 <= index < count)


def _alike(first: NDArray[Any], second: NDArray[Any]) -> bool:
    return first.shape == second.shape and bool(np.abs(first - second).max() <= 1e-12 * np.abs(second).max())


def _require(condition: bool) -> None:
    if not condition:
        raise damaged("a mesh is not laid out as MeshCue writes one")
