"""The areas and facing directions of triangles, in float64 and in pieces that stay in the processor's cache."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.scene import Points, Triangles

_CHUNK = 1 << 13


def chunks(count: int, size: int = _CHUNK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def area_vectors(vertices: Points, triangles: Triangles) -> NDArray[np.float64]:
    """(3, m): each triangle's outward normal, as long as its area."""
    a, b, c = vertices.take(triangles.T, axis=0).astype(np.float64, copy=False)
    (ux, uy, uz), (vx, vy, vz) = (b - a).T, (c - a).T
    vectors = np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])
    vectors *= 0.5
    return vectors


def lengths(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of (..., 3, m) vectors."""
    return np.asarray(np.sqrt(np.einsum("...ij,...ij->...j", vectors, vectors)))


def triangle_areas(vertices: Points, triangles: Triangles) -> NDArray[np.float64]:
    # `take` copies the whole of a strided array on every call.
    vertices = np.ascontiguousarray(vertices)
    areas = np.empty(len(triangles))
    for chunk in chunks(len(triangles)):
        areas[chunk] = lengths(area_vectors(vertices, triangles[chunk]))
    return areas
