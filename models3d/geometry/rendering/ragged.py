"""Ranges of unequal lengths, laid end to end."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]


def spread(starts: Rows, counts: Rows) -> tuple[Rows, Rows]:
    """For each member of each range: which range it is in, and its value."""
    owners = np.repeat(np.arange(len(counts)), counts)
    values = (starts - np.cumsum(counts) + counts).take(owners)
    values += np.arange(len(owners))
    return owners, values


def portions(counts: Rows, most: int) -> Iterator[slice]:
    """Consecutive ranges with at most `most` members together. A longer range is a portion by itself."""
    ends, start = np.cumsum(counts), 0
    while start < len(counts):
        stop = max(int(np.searchsorted(ends, ends[start] - counts[start] + most, "right")), start + 1)
        yield slice(start, stop)
        start = stop
