"""How many digits a number keeps on the wire."""

import math
from collections.abc import Iterable

from meshcue.contract.message import Bounds, Point


def significant(value: float, digits: int = 6) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def coordinates(point: Iterable[float], size: float = 1) -> Point:
    """To a billionth of `size`, the extent of what the point lies on, however far that is from the origin."""
    decimals = 9 - math.floor(math.log10(size or 1))
    # Adding zero turns -0.0 into 0.0.
    x, y, z = (round(float(value), decimals) + 0.0 for value in point)
    return x, y, z


def direction(vector: Iterable[float]) -> Point:
    return coordinates(vector, 10)


def box(bounds: Iterable[Iterable[float]]) -> Bounds:
    low, high = (tuple(corner) for corner in bounds)
    size = math.dist(low, high)
    return coordinates(low, size), coordinates(high, size)
