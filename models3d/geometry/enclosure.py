"""Whether a mesh's triangles enclose a space, how much, and from which side."""

from weakref import WeakKeyDictionary

import numpy as np

from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.primitives import Vector
from models3d.geometry.scene import Mesh, Triangles

_inside_out: WeakKeyDictionary[Mesh, bool] = WeakKeyDictionary()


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


def is_inside_out(mesh: Mesh) -> bool:
    if mesh not in _inside_out:
        area, volume, _ = triangle_integrals(mesh)
        # A sheet with triangles on both sides is closed, and the sign of its volume is that of rounding errors.
        _inside_out[mesh] = volume < -1e-12 * area**1.5 and is_closed(mesh)
    return _inside_out[mesh]


def outward_sign(mesh: Mesh) -> int:
    """What turns a normal that follows the winding into one that points out of the material."""
    return -1 if is_inside_out(mesh) else 1


def _edges_cancel(triangles: Triangles) -> bool:
    """Each edge adds a random number and its reverse takes that away, which needs no sort of the edges."""
    first, second = np.random.default_rng(0).integers(1 << 63, size=(2, triangles.max() + 1), dtype=np.uint64)
    total = 0
    for chunk in chunks(len(triangles)):
        starts, ends = triangles[chunk], triangles[chunk][:, [1, 2, 0]]
        total += int((first[starts] * second[ends] - first[ends] * second[starts]).sum())
    return total % (1 << 64) == 0
