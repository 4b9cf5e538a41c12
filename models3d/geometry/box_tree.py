"""Pruning by boxes, for many queries at once: over a scene's parts, a mesh's clusters or its triangles.

The tree is walked level by level with all queries together, so Python pays by the level and not by the node.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats

Rows = NDArray[np.intp]
Bound = Callable[[Rows, Floats], Floats]
"""From (k,) queries and (k, 2, 3) boxes: the least that each box could give its query, or infinity to drop it."""
Search = Callable[[int, Rows], tuple[Floats, NDArray[np.int64]]]
"""From an item and (k,) queries: each one's distance (infinity for none), and what lies there."""

_BRANCHES = 8
_GRID_BITS = 10
_QUERIES_AT_ONCE = 1 << 14
# A cell's bits along one axis, spaced out so that three axes interleave into a Morton code.
_SPREAD = np.array(
    [sum((cell >> bit & 1) << 3 * bit for bit in range(_GRID_BITS)) for cell in range(1 << _GRID_BITS)], np.uint32
)


class BoxTree:
    def __init__(self, boxes: Floats) -> None:
        """Over (k, 2, 3) boxes, at least one."""
        self._order = np.argsort(morton_codes(boxes[:, 0] + boxes[:, 1]))
        self._levels = [boxes[self._order]]
        while len(below := self._levels[0]) > _BRANCHES:
            starts = np.arange(0, len(below), _BRANCHES)
            corners = np.minimum.reduceat(below[:, 0], starts), np.maximum.reduceat(below[:, 1], starts)
            self._levels.insert(0, np.stack(corners, axis=1))

    def candidates(self, queries: Rows, bound: Bound) -> tuple[Rows, Rows, Floats]:
        """The pairs of a query and a box that `bound` keeps, in the order of the queries, and their bounds."""
        nodes, least = np.zeros(len(queries), np.intp), np.zeros(len(queries))
        for level in self._levels:
            branches = min(_BRANCHES, len(level))
            nodes = (nodes[:, None] * _BRANCHES + np.arange(branches)).ravel()
            exists = nodes < len(level)
            queries, nodes = np.repeat(queries, branches)[exists], nodes[exists]
            if not len(nodes):
                return queries, nodes, np.zeros(0)
            least = bound(queries, level.take(nodes, axis=0))
            kept = least < np.inf
            queries, nodes, least = queries[kept], nodes[kept], least[kept]
        return queries, self._order[nodes], least

    def best(self, count: int, bound: Bound, search: Search) -> tuple[Floats, Rows, NDArray[np.int64]]:
        """For each query: the least distance, the item that gave it and what it found, or infinity, -1 and -1."""
        best, winners, found = np.full(count, np.inf), np.full(count, -1), np.full(count, -1)
        for start in range(0, count, _QUERIES_AT_ONCE):
            queries, items, least = self.candidates(np.arange(start, min(start + _QUERIES_AT_ONCE, count)), bound)
            order = np.lexsort((items, least, queries))
            queries, items, least = queries[order], items[order], least[order]
            ranks = np.arange(len(queries)) - np.searchsorted(queries, queries)
            # Each query's most promising box goes first, then twice as many each round: most are then never opened.
            first, last = 0, 1
            while len(pending := np.flatnonzero((ranks >= first) & (least < best[queries]))):
                batch = pending[ranks[pending] < last]
                for group in groups(items[batch]):
                    pairs = batch[group]
                    asking = queries[pairs[least[pairs] < best[queries[pairs]]]]
                    if len(asking):
                        item = int(items[pairs[0]])
                        distances, results = search(item, asking)
                        better = distances < best[asking]
                        won = asking[better]
                        best[won], winners[won], found[won] = distances[better], item, results[better]
                first, last = last, last * 2
        return best, winners, found


def groups(keys: NDArray[np.integer]) -> list[Rows]:
    """The positions of each distinct key."""
    order = keys.argsort(kind="stable")
    ordered = keys[order]
    cuts = ((ordered[1:] != ordered[:-1]).nonzero()[0] + 1).tolist()
    return [order[start:end] for start, end in pairwise([0, *cuts, len(keys)])] if len(keys) else []


def point_bound(points: Floats) -> Bound:
    """For the nearest surface: a box is dropped when all of another one is nearer."""
    at_most = np.full(len(points), np.inf)

    def bound(queries: Rows, boxes: Floats) -> Floats:
        at = points.take(queries, axis=0)
        below, above = boxes[:, 0] - at, at - boxes[:, 1]
        least = norms(np.maximum(np.maximum(below, above), 0))
        np.minimum.at(at_most, queries, norms(np.minimum(below, above)))
        return np.where(least <= at_most[queries], least, np.inf)

    return bound


def reach_bound(points: Floats, reach: Floats) -> Bound:
    """For everything within each point's reach."""

    def bound(queries: Rows, boxes: Floats) -> Floats:
        at = points.take(queries, axis=0)
        least = norms(np.maximum(np.maximum(boxes[:, 0] - at, at - boxes[:, 1]), 0))
        return np.where(least <= reach[queries], least, np.inf)

    return bound


def ray_bound(origins: Floats, directions: Floats) -> Bound:
    """How far along each ray it enters a box."""
    inverse = 1 / np.where(np.abs(directions) < 1e-150, 1e-150, directions)

    def bound(queries: Rows, boxes: Floats) -> Floats:
        at, scale = origins.take(queries, axis=0), inverse.take(queries, axis=0)
        low, high = (boxes[:, 0] - at) * scale, (boxes[:, 1] - at) * scale
        enters, leaves = np.maximum(np.minimum(low, high).max(axis=1), 0), np.maximum(low, high).min(axis=1)
        return np.where(enters <= leaves, enters, np.inf)

    return bound


def bounds_of(points: Floats) -> Floats:
    """(2, 3). Column by column, which is several times quicker than along the first axis."""
    return np.array([[column.min() for column in points.T], [column.max() for column in points.T]])


def triangle_boxes(vertices: Floats, triangles: NDArray[np.integer]) -> Floats:
    a, b, c = vertices.take(triangles.T, axis=0)
    return np.stack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)], axis=1)


def padded(boxes: Floats) -> Floats:
    """A little larger, so that rounding never puts a surface outside its box."""
    margin = 1e-9 * (boxes[:, 1] - boxes[:, 0]).max(axis=1) + 1e-15 * np.abs(boxes).max(axis=(1, 2))
    return np.asarray(boxes + margin[:, None, None] * [[-1], [1]])


def dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def norms(vectors: Floats) -> Floats:
    return np.sqrt(dots(vectors, vectors))


def morton_codes(points: Floats) -> NDArray[np.uint32]:
    """30 bits each. Sorting by them keeps neighbours together."""
    lows = [column.min() for column in points.T]
    size = max(column.max() - low for column, low in zip(points.T, lows, strict=True)) or 1
    codes = np.zeros(len(points), np.uint32)
    for axis, (column, low) in enumerate(zip(points.T, lows, strict=True)):
        codes |= _SPREAD.take(((column - low) / size * len(_SPREAD)).astype(np.intp), mode="clip") << axis
    return codes
