"""Many small meshes joined into one, so that an array operation is paid for once and not once a mesh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.scene import Mesh, Points, Triangles

_BATCH_ROWS = 1 << 17


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive meshes, each with at least one triangle."""

    meshes: Sequence[Mesh]
    vertices: Points
    triangles: Triangles
    vertex_starts: NDArray[np.intp]
    """(k + 1,): mesh i has the vertices from `vertex_starts[i]` up to `vertex_starts[i + 1]`."""
    triangle_starts: NDArray[np.intp]

    def triangle_owners(self) -> NDArray[np.int32]:
        """(m,) each triangle's mesh, counted within the batch."""
        return np.repeat(np.arange(len(self.meshes), dtype=np.int32), np.diff(self.triangle_starts))

    def bounds(self) -> NDArray[np.float64]:
        """(k, 2, 3) around the vertices that each mesh's triangles use."""
        used = used_vertices(self.triangles, len(self.vertices))
        vertices, starts = self.vertices, self.vertex_starts[:-1]
        if not used.all():
            vertices, starts = vertices[used], np.searchsorted(np.flatnonzero(used), starts)
        ends = [[extreme.reduceat(column, starts) for column in vertices.T] for extreme in (np.minimum, np.maximum)]
        return np.array(ends, dtype=np.float64).transpose(2, 0, 1)


def batches(meshes: Sequence[Mesh]) -> Iterator[Batch]:
    """All the meshes in order. A large one is a batch by itself, and is not copied."""
    first = rows = 0
    for index, mesh in enumerate(meshes):
        size = len(mesh.triangles) + len(mesh.vertices)
        if rows and rows + size > _BATCH_ROWS:
            yield _join(meshes[first:index])
            first, rows = index, 0
        rows += size
    if rows:
        yield _join(meshes[first:])


def mesh_bounds(meshes: Sequence[Mesh]) -> NDArray[np.float64]:
    """(k, 2, 3), each in its mesh's own frame."""
    return np.concatenate([batch.bounds() for batch in batches(meshes)])


def used_vertices(triangles: Triangles, vertex_count: int) -> NDArray[np.bool_]:
    used = np.zeros(vertex_count, dtype=bool)
    for chunk in chunks(len(triangles)):
        used[triangles[chunk].ravel().astype(np.intp)] = True
    return used


def compact(triangles: Triangles, vertex_count: int) -> tuple[NDArray[np.intp], Triangles]:
    """The vertices that the triangles use, and the triangles as indices into that list."""
    if triangles.size * 16 < vertex_count:
        # A few triangles of a large mesh must not cost a pass over all of its vertices.
        kept, renumbered = np.unique(triangles, return_inverse=True)
        return kept.astype(np.intp), renumbered.reshape(-1, 3).astype(np.int32)
    used = used_vertices(triangles, vertex_count)
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[triangles]


def _join(meshes: Sequence[Mesh]) -> Batch:
    vertex_starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    triangle_starts = np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)])
    if len(meshes) == 1:
        return Batch(meshes, meshes[0].vertices, meshes[0].triangles, vertex_starts, triangle_starts)
    triangles = np.concatenate([mesh.triangles for mesh in meshes], dtype=np.int32)
    triangles += np.repeat(vertex_starts[:-1].astype(np.int32), np.diff(triangle_starts))[:, None]
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    return Batch(meshes, vertices, triangles, vertex_starts, triangle_starts)
