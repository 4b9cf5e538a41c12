"""Ranges of unequal lengths, laid end to end."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

# From this mean length, `repeat` is faster than `take`.
_LONG = 6


def spread(starts: NDArray[np.integer], counts: NDArray[np.integer]) -> tuple[Rows, Rows]:
    """For each member of each range: which range it is in, and its value."""
    owners = np.repeat(np.arange(len(counts)), counts)
    values = (starts - np.cumsum(counts) + counts).take(owners)
    values += np.arange(len(owners))
    return owners, values


def repeater(counts: Rows) -> tuple[Callable[[NDArray[Any]], NDArray[Any]], Rows]:
    """What gives each member the value of its range, and each member's position in its range."""
    ends = counts.cumsum()
    owners = None if ends[-1] >= _LONG * len(counts) else np.arange(len(counts)).repeat(counts)

    def repeated(values: NDArray[Any]) -> NDArray[Any]:
        return values.repeat(counts) if owners is None else values.take(owners)

    positions = repeated(counts - ends)
    positions += np.arange(len(positions))
    return repeated, positions


def portions(counts: Rows, most: int) -> Iterator[slice]:
    """Consecutive ranges with at most `most` members together. A longer range is a portion by itself."""
    if len(counts) and counts.sum() <= most:
        yield slice(0, len(counts))
        return
    ends, start = np.cumsum(counts), 0
    while start < len(counts):
        stop = max(int(np.searchsorted(ends, ends[start] - counts[start] + most, "right")), start + 1)
        yield slice(start, stop)
        start = stop
