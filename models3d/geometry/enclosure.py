"""Whether a mesh's triangles enclose a space, how much, and from which side."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models3d.geometry.areas import area_vectors, chunks, lengths, triangle_areas
from models3d.geometry.primitives import Vector
from models3d.geometry.scene import Mesh, Triangles
from models3d.geometry.weld import weld

Mask = NDArray[np.bool_]

_backwards: WeakKeyDictionary[Mesh, Mask | None] = WeakKeyDictionary()
_turned: WeakKeyDictionary[Mesh, Mesh] = WeakKeyDictionary()


def triangle_integrals(mesh: Mesh) -> tuple[float, float, Vector]:
    """Area, signed volume and centre of mass. The last two mean something only if it is closed."""
    # From one of its own vertices: far from the origin the terms cancel and precision is lost.
    origin = mesh.vertices[mesh.triangles[0, 0]].astype(np.float64)
    vertices = mesh.vertices - origin
    area, volume, moment = 0.0, 0.0, np.zeros(3)
    for chunk in chunks(len(mesh.triangles)):
        vectors = area_vectors(vertices, mesh.triangles[chunk])
        sums = vertices.take(mesh.triangles[chunk].T, axis=0).sum(axis=0)
        volumes = np.einsum("ij,ji->i", sums, vectors) / 9
        area, volume, moment = area + lengths(vectors).sum(), volume + volumes.sum(), moment + volumes @ sums / 4
    return float(area), float(volume), origin + moment / (volume or 1)


def is_closed(mesh: Mesh) -> bool:
    """Whether every edge is run as often one way as the other."""
    # Imported on demand, because it loads scipy.
    from models3d.geometry.connectivity import connectivity

    return _edges_cancel(mesh.triangles) or _edges_cancel(connectivity(mesh).triangles)


def outward_signs(mesh: Mesh, triangles: ArrayLike) -> NDArray[np.int64]:
    """What turns the normals that follow those triangles' winding into ones that point out of the material."""
    rows, backwards = np.asarray(triangles), _backwards_of(mesh)
    return np.ones(rows.shape, np.int64) if backwards is None else np.where(backwards[rows], -1, 1)


def facing_out(mesh: Mesh) -> Mesh:
    """With each shell that is inside out wound the other way. Triangles keep their numbers, but not their corners'."""
    backwards = _backwards_of(mesh)
    if backwards is None:
        return mesh
    if mesh not in _turned:
        triangles = np.where(backwards[:, None], mesh.triangles[:, ::-1], mesh.triangles)
        _turned[mesh] = replace(mesh, triangles=triangles, normals=None)
    return _turned[mesh]


def _backwards_of(mesh: Mesh) -> Mask | None:
    """The triangles that face into the material, if there are any."""
    if mesh not in _backwards:
        found = _find_backwards(mesh)
        _backwards[mesh] = found if found is not None and found.any() else None
    return _backwards[mesh]


def _find_backwards(mesh: Mesh) -> Mask | None:
    """Only a mesh with several shells, one of which has a negative volume, needs its edges worked out."""
    labels = shell_labels(mesh.triangles, len(mesh.vertices))
    if labels.min() < labels.max():
        positions, numbers = weld(mesh.vertices)
        if len(positions) < len(mesh.vertices):
            labels = shell_labels(numbers[mesh.triangles], len(positions))
    if not _has_negative_shell(mesh, labels):
        return None
    if labels.min() == labels.max():
        return np.ones(len(labels), bool) if is_closed(mesh) else None
    from models3d.geometry.checks.shells import shells_of

    shells = shells_of(mesh)
    return np.isin(shells.bodies, shells.backwards)


def shell_labels(triangles: Triangles, vertex_count: int) -> NDArray[np.int32]:
    """Equal for triangles that shared vertices connect."""
    from models3d.geometry.topology import connected_labels

    columns = np.ascontiguousarray(triangles.T)
    return connected_labels(vertex_count, columns[:2].ravel(), columns[1:].ravel()).take(triangles[:, 0])


def _has_negative_shell(mesh: Mesh, labels: NDArray[np.int32]) -> bool:
    vertices, origins = np.ascontiguousarray(mesh.vertices), np.zeros(labels.max() + 1, np.int32)
    origins[labels] = mesh.triangles[:, 0]
    volumes, apexes = np.empty(len(labels)), vertices[origins].astype(np.float64)
    for chunk in chunks(len(labels)):
        offsets = vertices.take(mesh.triangles[chunk, 0], axis=0) - apexes.take(labels[chunk], axis=0)
        volumes[chunk] = np.einsum("ij,ji->i", offsets, area_vectors(vertices, mesh.triangles[chunk]))
    if (totals := np.bincount(labels, volumes) / 3).min() >= 0:
        return False
    # A sheet with triangles on both sides is closed, and the sign of its volume is that of rounding errors.
    return bool((totals < -1e-12 * np.bincount(labels, triangle_areas(vertices, mesh.triangles)) ** 1.5).any())


def _edges_cancel(triangles: Triangles) -> bool:
    """Each edge adds a random number and its reverse takes that away, which needs no sort of the edges."""
    first, second = np.random.default_rng(0).integers(1 << 63, size=(2, triangles.max() + 1), dtype=np.uint64)
    total = 0
    for chunk in chunks(len(triangles)):
        starts, ends = triangles[chunk], triangles[chunk][:, [1, 2, 0]]
        total += int((first[starts] * second[ends] - first[ends] * second[starts]).sum())
    return total % (1 << 64) == 0
