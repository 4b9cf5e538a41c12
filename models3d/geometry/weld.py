"""Merging points that share a position.

A hash table held in an array, not a sort: it is linear, and block by block its temporaries stay in the cache.
Every match is confirmed on the coordinates, and points that lost their slot to another go round again.
"""

from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound=np.number[Any])

_BLOCK = 1 << 14
_HASHED_ROUNDS = 4
_FEW = 512
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def weld(points: NDArray[Scalar]) -> tuple[NDArray[Scalar], NDArray[np.int32]]:
    """The distinct rows of (n, k) `points` in order of first use, and (n,) indices that rebuild `points` from them."""
    points = np.ascontiguousarray(points)
    firsts = _first_occurrences(points, _HASHED_ROUNDS)
    kept = np.flatnonzero(firsts == np.arange(len(points), dtype=np.int32))
    ranks = np.empty(len(points), np.int32)
    ranks[kept] = np.arange(len(kept), dtype=np.int32)
    for start in range(0, len(points), _BLOCK):
        firsts[start : start + _BLOCK] = ranks.take(firsts[start : start + _BLOCK])
    return points.take(kept, axis=0), firsts


def _first_occurrences(points: NDArray[Scalar], rounds: int) -> NDArray[np.int32]:
    if rounds == 0 or len(points) <= _FEW:
        return _first_occurrences_by_sorting(points)
    # While it stays in the cache, a roomier table saves rounds.
    table_bits = (len(points) - 1).bit_length() + 2 * (len(points) <= 4 * _BLOCK)
    table = np.full(1 << table_bits, -1, np.int32)
    firsts = np.empty(len(points), np.int32)
    displaced = []
    for start in range(0, len(points), _BLOCK):
        block = points[start : start + _BLOCK]
        slots = _slots(block, rounds, table_bits)
        owners = table.take(slots)
        # Reversed, so that the earliest of several claims on a slot is written last.
        claims = np.flatnonzero(owners < 0)[::-1].copy()
        claimed = slots.take(claims)
        table[claimed] = claims + start
        owners[claims] = table.take(claimed)
        firsts[start : start + _BLOCK] = owners
        differs = points.take(owners, axis=0) != block
        displaced.append(np.flatnonzero(reduce(np.logical_or, differs.T)) + start)
    del table
    again = np.concatenate(displaced)
    firsts[again] = again.take(_first_occurrences(points.take(again, axis=0), rounds - 1))
    return firsts


def _slots(block: NDArray[Scalar], salt: int, table_bits: int) -> NDArray[np.int64]:
    # Adding zero turns -0.0 into 0.0, whose bits differ.
    with np.errstate(invalid="ignore"):
        bits = (block + 0).view(f"u{block.itemsize}")
    mixed = np.full(len(block), salt, np.uint64)
    for column in bits.T:
        mixed += column
        # Round numbers differ only in their high bits, which a product alone would never spread downwards.
        mixed ^= mixed >> np.uint64(32)
        mixed *= _MULTIPLIER
    mixed >>= np.uint64(64 - table_bits)
    return mixed.view(np.int64)


def _first_occurrences_by_sorting(points: NDArray[Scalar]) -> NDArray[np.int32]:
    order = np.lexsort(points.T)
    ordered = points[order]
    is_new = np.ones(len(points), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    firsts = np.empty(len(points), np.int32)
    firsts[order] = order[is_new][np.cumsum(is_new) - 1]
    return firsts
