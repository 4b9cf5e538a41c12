"""What the first picture can do without: smooth normals and feature edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from models3d.geometry.batches import Batch, batches
from models3d.geometry.display.creases import find_creases
from models3d.geometry.display.normals import smooth_normals
from models3d.geometry.display.surface import Flags, Surface, surface_of
from models3d.geometry.scene import Mesh, Points
from models3d.geometry.splitting import split_vertices, with_vertices
from models3d.geometry.topology import side_ends

_SAME_NORMAL = np.cos(np.radians(2))


def finish(meshes: Sequence[Mesh]) -> Iterator[tuple[Mesh, Points]]:
    """Each mesh with normals, and the ends of its feature edges as (2 × edges, 3). Triangles keep their order."""
    for batch in batches(meshes):
        surface = surface_of(batch)
        sharp, drawn = find_creases(surface)
        lines = _lines(surface, _with_face_boundaries(batch, surface, _unless_shaded_over(batch, surface, drawn)))
        yield from zip(_with_normals(batch, surface, sharp), lines, strict=True)


def _unless_shaded_over(batch: Batch, surface: Surface, creases: Flags) -> Flags:
    """Where a file's own normals run smoothly across a bend, it is a coarse curve and not an edge."""
    if all(mesh.normals is None for mesh in batch.meshes):
        return creases
    normals = np.concatenate(
        [np.zeros(mesh.vertices.shape, np.float32) if mesh.normals is None else mesh.normals for mesh in batch.meshes]
    )
    found = np.flatnonzero(creases & surface.joined)
    one_side = normals[side_ends(batch.triangles, surface.edges.first[found])]
    other_side = normals[side_ends(batch.triangles, surface.edges.last[found])[:, ::-1]]
    kept = creases.copy()
    kept[found[((one_side * other_side).sum(axis=2) > _SAME_NORMAL).all(axis=1)]] = False
    return kept


def _with_face_boundaries(batch: Batch, surface: Surface, creases: Flags) -> Flags:
    """Where a mesh knows its B-rep faces, their boundaries replace its creases. A seam has one face on both sides."""
    if all(mesh.triangle_faces is None for mesh in batch.meshes):
        return creases
    faces = np.concatenate(
        [
            np.zeros(len(mesh.triangles), np.int32) if mesh.triangle_faces is None else mesh.triangle_faces
            for mesh in batch.meshes
        ]
    )
    # A tessellated solid comes as a single face, which says nothing about its edges.
    starts = batch.triangle_starts[:-1]
    has_faces = np.minimum.reduceat(faces, starts) != np.maximum.reduceat(faces, starts)
    edges = surface.edges
    left, right = edges.first // 3, edges.last // 3
    boundaries = (faces[left] != faces[right]) | (edges.counts != 2)
    return np.where(has_faces[surface.owners[left]], boundaries, creases)


def _lines(surface: Surface, drawn: Flags) -> list[Points]:
    sides = np.sort(surface.edges.first[drawn])
    ends = surface.points[side_ends(surface.triangles, sides).ravel()]
    return np.split(ends, 2 * np.searchsorted(surface.owners[sides // 3], np.arange(1, len(surface.sizes))))


def _with_normals(batch: Batch, surface: Surface, sharp: Flags) -> Iterator[Mesh]:
    if all(mesh.normals is not None for mesh in batch.meshes):
        yield from batch.meshes
        return
    normals, corner_normals = smooth_normals(surface, sharp)
    triangles, sources, labels = split_vertices(batch.triangles, corner_normals, len(batch.vertices))
    old_starts, triangle_starts = batch.vertex_starts.tolist(), batch.triangle_starts.tolist()
    new_starts = np.searchsorted(sources, batch.vertex_starts).tolist()
    for index, mesh in enumerate(batch.meshes):
        if mesh.normals is not None:
            yield mesh
            continue
        own = slice(new_starts[index], new_starts[index + 1])
        own_triangles = triangles[triangle_starts[index] : triangle_starts[index + 1]] - own.start
        split = with_vertices(mesh, sources[own] - old_starts[index], own_triangles)
        yield replace(split, normals=normals.take(labels[own], axis=0))
