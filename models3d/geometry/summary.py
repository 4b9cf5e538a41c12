"""The counts, sizes and areas of a scene and of each of its parts, in the file's frame."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Role
from meshcue.contract.message import Bounds
from meshcue.contract.notices import Notice
from models3d.geometry.areas import area_vectors, chunks, lengths, triangle_areas
from models3d.geometry.batches import batches, mesh_bounds, used_vertices
from models3d.geometry.dominant_color import dominant_colors
from models3d.geometry.placements import (
    Floats,
    keeps_shape,
    normal_matrix,
    place_boxes,
    squared_scale,
    stack_placements,
)
from models3d.geometry.scene import Mesh, Scene

# How many placed vertices or triangles are held at once.
_WORKING_SET = 1 << 16
# Below this many placed vertices, the array calls for one mesh cost more than their arithmetic.
_SMALL_WORK = 512


@dataclass(frozen=True)
class PartSummary:
    name: str
    path: tuple[str, ...]
    """The names of the groups that hold it, outermost first."""
    triangles: int
    bounds: Bounds
    area: float
    color: str | None
    """`#RRGGBB`: the colour that covers most of it."""
    role: Role
    plate: int | None


@dataclass(frozen=True)
class Summary:
    """The totals count every instance of the parts whose role is `model`; `parts` lists the others too."""

    triangles: int
    part_count: int
    bounds: Bounds
    area: float
    parts: list[PartSummary]
    notices: list[Notice]


def summarise(scene: Scene) -> Summary:
    """Of a scene as `read_model` gives it: no mesh is empty, and some part is a `model`."""
    placements = stack_placements(scene.parts)
    mesh_indices = np.array([part.mesh for part in scene.parts])
    bounds = _part_bounds(scene, mesh_indices, placements)
    areas = _part_areas(scene, mesh_indices, placements[:, :3, :3])
    paths: dict[int | None, tuple[str, ...]] = {None: ()}
    for index, group in enumerate(scene.groups):
        paths[index] = (*paths[group.parent], group.name)
    parts = [
        PartSummary(
            name=part.name,
            path=paths[part.group],
            triangles=len(scene.meshes[part.mesh].triangles),
            bounds=(tuple(low), tuple(high)),
            area=area,
            color=color,
            role=part.role,
            plate=part.plate,
        )
        for part, (low, high), area, color in zip(
            scene.parts, bounds.tolist(), areas.tolist(), dominant_colors(scene), strict=True
        )
    ]
    counted = np.array([part.role == "model" for part in parts])
    return Summary(
        triangles=sum(part.triangles for part in parts if part.role == "model"),
        part_count=int(counted.sum()),
        bounds=(tuple(bounds[counted, 0].min(axis=0).tolist()), tuple(bounds[counted, 1].max(axis=0).tolist())),
        area=float(areas[counted].sum()),
        parts=parts,
        notices=list(scene.notices),
    )


def _part_bounds(scene: Scene, mesh_indices: NDArray[np.intp], placements: Floats) -> Floats:
    bounds = place_boxes(placements, mesh_bounds(scene.meshes)[mesh_indices])
    turned = (np.count_nonzero(placements[:, :3, :3], axis=2) > 1).any(axis=1)
    work = np.array([len(mesh.vertices) for mesh in scene.meshes]) * np.bincount(
        mesh_indices, minlength=len(scene.meshes)
    )
    small = turned & (work[mesh_indices] < _SMALL_WORK)
    if small.any():
        bounds[small] = _small_turned_bounds([scene.meshes[mesh] for mesh in mesh_indices[small]], placements[small])
    for mesh, parts in _by_mesh(mesh_indices, turned & ~small).items():
        bounds[parts] = _turned_bounds(scene.meshes[mesh], placements[parts])
    return bounds


def _small_turned_bounds(meshes: list[Mesh], placements: Floats) -> Floats:
    """Each mesh under its own placement."""
    bounds, done = np.empty((len(meshes), 2, 3)), 0
    for batch in batches(meshes):
        own = slice(done, done + len(batch.meshes))
        linear = np.repeat(placements[own, :3, :3], np.diff(batch.vertex_starts), axis=0)
        bounds[own] = replace(batch, vertices=np.einsum("ijk,ik->ij", linear, batch.vertices)).bounds()
        done = own.stop
    bounds += placements[:, None, :3, 3]
    return bounds


def _turned_bounds(mesh: Mesh, placements: Floats) -> Floats:
    vertices = mesh.vertices[used_vertices(mesh.triangles, len(mesh.vertices))]
    directions = placements[:, :3, :3].reshape(-1, 3)
    low, high = np.full(len(directions), np.inf), np.full(len(directions), -np.inf)
    for chunk in chunks(len(vertices)):
        points = vertices[chunk].T.astype(np.float64)
        for some in chunks(len(directions), _WORKING_SET // points.shape[1]):
            heights = directions[some] @ points
            low[some] = np.minimum(low[some], heights.min(axis=1))
            high[some] = np.maximum(high[some], heights.max(axis=1))
    bounds = np.array([low, high]).reshape(2, -1, 3).transpose(1, 0, 2)
    bounds += placements[:, None, :3, 3]
    return bounds


def _part_areas(scene: Scene, mesh_indices: NDArray[np.intp], linear: Floats) -> Floats:
    mesh_areas = [
        np.add.reduceat(triangle_areas(batch.vertices, batch.triangles), batch.triangle_starts[:-1])
        for batch in batches(scene.meshes)
    ]
    areas: Floats = np.concatenate(mesh_areas)[mesh_indices] * squared_scale(linear)
    normal_matrices = normal_matrix(linear)
    for mesh, parts in _by_mesh(mesh_indices, ~keeps_shape(linear)).items():
        areas[parts] = _stretched_areas(scene.meshes[mesh], normal_matrices[parts])
    return areas


def _stretched_areas(mesh: Mesh, normal_matrices: Floats) -> Floats:
    vertices = np.ascontiguousarray(mesh.vertices)
    areas = np.zeros(len(normal_matrices))
    for chunk in chunks(len(mesh.triangles)):
        vectors = area_vectors(vertices, mesh.triangles[chunk])
        for some in chunks(len(areas), _WORKING_SET // vectors.shape[1]):
            areas[some] += lengths(normal_matrices[some] @ vectors).sum(axis=1)
    return areas


def _by_mesh(mesh_indices: NDArray[np.intp], chosen: NDArray[np.bool_]) -> dict[int, list[int]]:
    parts = defaultdict(list)
    for part, mesh in zip(np.flatnonzero(chosen).tolist(), mesh_indices[chosen].tolist(), strict=True):
        parts[mesh].append(part)
    return parts
