"""Which triangles meet at which edges. Weld by position first: unwelded triangles have no neighbours.

Corner `3 * t + i` is corner i of triangle t. The side with the same number runs from that corner to the next.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from models3d.geometry.scene import Triangles

Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Edges:
    """Every edge once, with the sides of triangles that lie on it."""

    sides: Indices
    """Edge e has `sides[starts[e] : starts[e] + counts[e]]`."""
    starts: Indices
    counts: Indices
    """1 on an open boundary, 2 within a surface, more where surfaces meet."""
    first: Indices
    """One side on each edge."""
    last: Indices
    """Another; on an open boundary, the same."""


def find_edges(triangles: Triangles) -> Edges:
    """A triangle that names a vertex twice is left out, so that it does not come between its neighbours."""
    following = triangles[:, [1, 2, 0]]
    keys = np.minimum(triangles, following).astype(np.int64)
    keys <<= 32
    keys |= np.maximum(triangles, following)
    same = triangles == following
    collapsed = same[:, 0] | same[:, 1] | same[:, 2]
    del following, same
    keys[collapsed] = -1
    sides = np.argsort(keys.ravel())[3 * np.count_nonzero(collapsed) :].astype(np.int32)
    ordered = keys.ravel()[sides]
    del keys
    begins = np.ones(len(sides), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    del ordered
    starts = np.flatnonzero(begins).astype(np.int32)
    counts = np.diff(starts, append=np.int32(len(sides)))
    return Edges(sides, starts, counts, sides[starts], sides[starts + counts - 1])


def next_corner(corners: Indices) -> Indices:
    return np.where(corners % 3 == 2, corners - 2, corners + 1)


def side_ends(triangles: Triangles, sides: Indices) -> Indices:
    """(k, 2): the vertices from which and to which the sides run."""
    vertices = triangles.reshape(-1)
    return np.stack([vertices[sides], vertices[next_corner(sides)]], axis=1)


def connected_labels(count: int, first: Indices, second: Indices) -> Indices:
    """(count,) labels from 0 up, equal for things that the links `first[i]`–`second[i]` connect."""
    links = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links.tocsr(), directed=False)[1], dtype=np.int32)
