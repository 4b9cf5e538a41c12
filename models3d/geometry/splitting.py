"""Giving a vertex one copy for each normal or colour that its corners need."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.scene import Mesh, Triangles


def split_vertices(
    triangles: Triangles, labels: NDArray[np.int32], vertex_count: int
) -> tuple[Triangles, NDArray[np.int32], NDArray[np.int32]]:
    """New triangles in the same order and corner order, with each new vertex's old index and label.

    `labels` is (m, 3) and not negative. New vertices are in the order of the old ones, without the unused.
    """
    # Most vertices have a single label, so only the corners that disagree with one of them are sorted.
    chosen = np.full(vertex_count, -1, dtype=np.int32)
    chosen[triangles] = labels
    others = chosen[triangles] != labels
    extra, extra_of_corner = np.unique(triangles[others].astype(np.int64) << 32 | labels[others], return_inverse=True)
    used = np.flatnonzero(chosen >= 0).astype(np.int32)
    sources = np.concatenate([used, (extra >> 32).astype(np.int32)])
    order = np.argsort(sources, kind="stable")
    numbers = np.empty(len(order), dtype=np.int32)
    numbers[order] = np.arange(len(order), dtype=np.int32)
    new_labels = np.concatenate([chosen[used], extra.astype(np.int32)])[order]
    chosen[used] = numbers[: len(used)]
    split = chosen[triangles]
    split[others] = numbers[len(used) + extra_of_corner]
    return split, sources[order], new_labels


def with_vertices(mesh: Mesh, sources: NDArray[np.integer[Any]], triangles: Triangles) -> Mesh:
    """The mesh with the vertices `sources` and all their attributes, and with triangles that index those."""
    attributes: dict[str, Any] = {
        name: values.take(sources, axis=0)
        for name in ("vertices", "normals", "uvs", "second_uvs", "vertex_colors")
        if (values := getattr(mesh, name)) is not None
    }
    return replace(mesh, triangles=triangles, **attributes)
