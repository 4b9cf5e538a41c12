"""Which triangles meet at which edges. Weld by position first: unwelded triangles have no neighbours.

Corner `3 * t + i` is corner i of triangle t. The side with the same number runs from that corner to the next.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from models3d.geometry.areas import chunks
from models3d.geometry.scene import Triangles
from models3d.geometry.weld import Scalar

Indices = NDArray[np.int32]

_KEY_BITS = 63
_MANY_LINKS = 20_000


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
    sides, keys = _sides_by_edge(triangles)
    begins = np.ones(len(sides) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=begins[1:-1])
    del keys
    bounds = np.flatnonzero(begins)
    first, last = sides.take(bounds[:-1]), sides.take(bounds[1:] - 1)
    starts = bounds.astype(np.int32)
    return Edges(sides, starts[:-1], np.diff(starts), first, last)


def _sides_by_edge(triangles: Triangles) -> tuple[Indices, NDArray[np.int64]]:
    """The sides in order of their edges, and for each a number that stands for its edge."""
    vertex_bits, side_bits = int(triangles.max(initial=0)).bit_length(), triangles.size.bit_length()
    # Where a side's own number fits below its edge's, a sort does the work of `argsort` in a quarter of the time.
    spare = side_bits if 2 * vertex_bits + side_bits <= _KEY_BITS else 0
    keys, left_out = np.empty(triangles.shape, np.int64), 0
    for chunk in chunks(len(triangles)):
        starts, ends, own = triangles[chunk], following_corners(triangles[chunk]), keys[chunk]
        own[:] = np.minimum(starts, ends)
        own <<= vertex_bits
        own |= np.maximum(starts, ends)
        if spare:
            own <<= spare
            own |= np.arange(3 * chunk.start, 3 * chunk.start + own.size).reshape(-1, 3)
        if (same := starts == ends).any():
            collapsed = same[:, 0] | same[:, 1] | same[:, 2]
            own[collapsed] = -1
            left_out += 3 * int(np.count_nonzero(collapsed))
    ordered = keys.ravel()
    if not spare:
        order = ordered.argsort()[left_out:].astype(np.int32)
        return order, ordered[order]
    ordered.sort()
    ordered = ordered[left_out:]
    sides = np.bitwise_and(ordered, (1 << spare) - 1, out=np.empty(len(ordered), np.int32), casting="unsafe")
    ordered >>= spare
    return sides, ordered


def following_corners(triangles: NDArray[Scalar]) -> NDArray[Scalar]:
    """(m, 3): what is at the end of each side. One shifted copy is several times faster than choosing columns."""
    following = np.empty(triangles.shape, triangles.dtype)
    following.reshape(-1)[:-1] = triangles.reshape(-1)[1:]
    following[:, 2] = triangles[:, 0]
    return following


def next_corner(corners: Indices) -> Indices:
    return np.where(corners % 3 == 2, corners - 2, corners + 1)


def side_ends(triangles: Triangles, sides: Indices) -> Indices:
    """(k, 2): the vertices from which and to which the sides run."""
    vertices = triangles.reshape(-1)
    return np.stack([vertices[sides], vertices[next_corner(sides)]], axis=1)


def connected_labels(count: int, first: Indices, second: Indices) -> Indices:
    """(count,) labels from 0 up, equal for things that the links `first[i]`–`second[i]` connect."""
    if len(first) < _MANY_LINKS:
        return _components(count, first, second)
    # A mesh's links mostly join near numbers, so trees of single links leave scipy a tiny part of the graph.
    roots = _roots(count, first, second)
    is_root = roots == np.arange(count, dtype=np.int32)
    trees = (np.cumsum(is_root, dtype=np.int32) - 1).take(roots)
    between = []
    for chunk in chunks(len(first), _MANY_LINKS):
        ends = np.array([trees.take(first[chunk]), trees.take(second[chunk])])
        between.append(ends.compress(ends[0] != ends[1], axis=1))
    return _components(int(np.count_nonzero(is_root)), *np.hstack(between)).take(trees)


def _roots(count: int, first: Indices, second: Indices) -> NDArray[np.intp]:
    """Where each thing ends up that follows one link after another to a lower number."""
    roots = np.arange(count)
    for chunk in chunks(len(first), _MANY_LINKS):
        roots[np.maximum(first[chunk], second[chunk], dtype=np.intp)] = np.minimum(first[chunk], second[chunk])
    # In ascending order, so that a step out of a chunk is the last one.
    for chunk in chunks(count):
        while not np.array_equal(further := roots.take(roots[chunk]), roots[chunk]):
            roots[chunk] = further
    return roots


def _components(count: int, first: Indices, second: Indices) -> Indices:
    links = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links.tocsr(), directed=False)[1], dtype=np.int32)
