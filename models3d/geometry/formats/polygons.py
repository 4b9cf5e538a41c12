"""Polygons into triangles: n - 2 for n corners, in the polygons' order and with their winding.

A fan from the first corner is right exactly when none of its triangles faces backwards, which is tested for all
polygons at once. Of the rest, a quad takes its other diagonal and only larger ones are ear-clipped one by one.
"""

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.words import ranges
from models3d.geometry.scene import Points, Triangles

_BLOCK = 1 << 13


def triangulate(vertices: Points, corners: NDArray[np.int32], sizes: Offsets) -> Triangles:
    """(m, 3) positions in `corners`, which lists the vertices of every polygon in turn. Each size is 3 or more."""
    triangles = np.empty((len(corners) - 2 * len(sizes), 3), np.int32)
    firsts = np.cumsum(sizes) - sizes
    for start in range(0, len(sizes), _BLOCK):
        block = slice(start, start + _BLOCK)
        # Coordinates that are not finite leave the fan in place, and the importer refuses them.
        with np.errstate(all="ignore"):
            done = _triangulate_block(vertices, corners, firsts[block], sizes[block])
        offset = firsts[start] - 2 * start
        triangles[offset : offset + len(done)] = done
    return triangles


def _triangulate_block(vertices: Points, corners: NDArray[np.int32], firsts: Offsets, sizes: Offsets) -> Offsets:
    counts = sizes - 2
    offsets = np.cumsum(counts) - counts
    seconds = ranges(firsts + 1, counts)
    triangles = np.stack((np.repeat(firsts, counts), seconds, seconds + 1), axis=1)

    quads = np.flatnonzero(sizes == 4)
    folds = _folds(vertices, corners, firsts[quads], (0, 1, 2, 3))
    quads, folds = quads[folds <= 0], folds[folds <= 0]
    quads = quads[_folds(vertices, corners, firsts[quads], (1, 2, 3, 0)) > folds]
    triangles[offsets[quads]] = firsts[quads, None] + (0, 1, 3)
    triangles[offsets[quads] + 1] = firsts[quads, None] + (1, 2, 3)

    large = np.flatnonzero(sizes > 4)
    if len(large):
        fans = triangles[ranges(offsets[large], counts[large])]
        a, b, c = vertices[corners[fans.T]].astype(np.float64)
        fan_normals = np.cross(b - a, c - a)
        fan_starts = np.cumsum(counts[large]) - counts[large]
        normals = np.add.reduceat(fan_normals, fan_starts)
        facing = np.einsum("ij,ij->i", fan_normals, np.repeat(normals, counts[large], axis=0))
        concave = (np.minimum.reduceat(facing, fan_starts) < 0) & np.isfinite(normals).all(axis=1)
        for polygon, normal in zip(large[concave].tolist(), normals[concave], strict=True):
            first, offset = firsts[polygon], offsets[polygon]
            outline = vertices[corners[first : first + sizes[polygon]]]
            triangles[offset : offset + counts[polygon]] = first + _clip_ears(outline, normal)
    return triangles


def _folds(vertices: Points, corners: NDArray[np.int32], firsts: Offsets, order: tuple[int, ...]) -> Points:
    """For quads cut from `order[0]` to `order[2]`: the dot product of the halves' normals."""
    a, b, c, d = (vertices.take(corners.take(firsts + step), axis=0).astype(np.float64) for step in order)
    folds: Points = np.einsum("ij,ij->i", np.cross(b - a, c - a), np.cross(c - a, d - a))
    return folds


def _clip_ears(outline: Points, normal: NDArray[np.float64]) -> Offsets:
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray((outline - outline[0])[:, [(axis + 1) % 3, (axis + 2) % 3]], np.float64)
    ears = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3).astype(np.intp)
    # Earcut winds its triangles one way, whichever way the outline runs.
    a, b, c = flat[ears.T]
    if ((b - a)[:, 0] @ (c - a)[:, 1] - (b - a)[:, 1] @ (c - a)[:, 0]) * normal[axis] < 0:
        ears = ears[:, ::-1]
    count = len(flat) - 2
    if len(ears) == count:
        return ears
    # It leaves out corners on a straight edge. Flat triangles bring them back, so that neighbours still meet.
    kept = np.union1d(ears, np.array([] if len(ears) else [0], np.intp))
    dropped = np.setdiff1d(np.arange(len(flat)), kept)
    slivers = np.stack((kept[np.searchsorted(kept, dropped) - 1], dropped, (dropped + 1) % len(flat)), axis=1)
    return np.concatenate((ears, slivers, np.zeros((count, 3), np.intp)))[:count]
