"""Normals that shade curved faces smoothly and break at creases.

The corners around a vertex form one fan between each pair of creases, and a fan shares a normal. A corner counts by
its angle, so that slivers do not outvote their neighbours, and by the area of its whole facet, so that the way in which
a face happens to be cut into triangles does not show.
"""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.display.surface import Flags, Surface
from models3d.geometry.topology import Indices, connected_labels, next_corner, side_ends

# A flat face this many times larger than a neighbour decides their normal alone, and so stays flat beside a fillet.
_DOMINANT = 4
# A corner that would be shaded further than this from its own triangle keeps its own normal, as at a cone's tip.
_FURTHEST = np.cos(np.radians(40))


def smooth_normals(surface: Surface, sharp: Flags) -> tuple[NDArray[np.float32], Indices]:
    """Unit normals, and for each corner (m, 3) which of them is its own."""
    fans, fan_count = _fans(surface, surface.joined & ~sharp)
    largest_flat = np.zeros(fan_count)
    np.maximum.at(largest_flat, fans[surface.flat].ravel(), np.repeat(surface.facet_areas[surface.flat], 3))
    sums = np.zeros((3, fan_count))
    for chunk in chunks(len(fans)):
        areas = surface.facet_areas[chunk, None]
        weights = _corner_angles(surface, chunk) * areas * (areas * _DOMINANT >= largest_flat[fans[chunk]])
        members = fans[chunk].ravel().astype(np.intp)
        for axis in range(3):
            np.add.at(sums[axis], members, (weights * surface.normals[chunk, axis, None]).ravel())
    sizes = np.linalg.norm(sums, axis=0)
    sums[2, sizes == 0] = 1
    sums /= np.where(sizes > 0, sizes, 1)
    normals = np.ascontiguousarray(sums.T, dtype=np.float32)

    astray = np.empty(fans.shape, dtype=bool)
    for chunk in chunks(len(fans)):
        cosines = np.einsum("ijk,ik->ij", normals.take(fans[chunk], axis=0), surface.normals[chunk])
        astray[chunk] = (cosines < _FURTHEST) & (surface.areas[chunk, None] > 0)
    loners = np.flatnonzero(astray)
    fans.reshape(-1)[loners] = fan_count + np.arange(len(loners))
    return np.concatenate([normals, surface.normals[loners // 3]]), fans


def _fans(surface: Surface, smooth: Flags) -> tuple[Indices, int]:
    """A vertex with no crease is one fan, numbered like the vertex. Only the others need a search."""
    edges, fans = surface.edges, surface.triangles.copy()
    creased = np.zeros(len(surface.points), dtype=bool)
    creased[side_ends(surface.triangles, edges.first[~smooth])] = True
    searched = creased[fans].reshape(-1)
    numbers = np.cumsum(searched, dtype=np.int32) - 1
    first, last = edges.first[smooth], edges.last[smooth]
    ones, others = [], []
    # The two sides on an edge run in opposite directions, so each one's start is the other's end.
    for starting, ending in ((first, last), (last, first)):
        linked = searched[starting]
        ones.append(numbers[starting[linked]])
        others.append(numbers[next_corner(ending[linked])])
    labels = connected_labels(int(numbers[-1]) + 1, np.concatenate(ones), np.concatenate(others))
    fans.reshape(-1)[searched] = len(surface.points) + labels
    return fans, len(surface.points) + int(labels.max(initial=-1)) + 1


def _corner_angles(surface: Surface, chunk: slice) -> NDArray[np.float64]:
    a, b, c = surface.points.take(surface.triangles[chunk].T, axis=0).astype(np.float64, copy=False)
    ab, bc, ca = b - a, c - b, a - c
    dots = np.stack([np.einsum("ij,ij->i", *pair) for pair in ((ca, ab), (ab, bc), (bc, ca))], axis=1)
    return np.asarray(np.arctan2(2 * surface.areas[chunk, None], -dots))
