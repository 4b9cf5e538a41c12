"""How far a vertex may lie from its true surface, judged by how the file wrote its numbers."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.placements import Floats

_SAMPLE = 500
_FLOAT32_ERROR = float(np.finfo(np.float32).eps) / 2


@dataclass(frozen=True)
class Precision:
    rounding: float
    """The most that writing moved a coordinate."""
    tolerance: float
    """Within this a vertex is on a surface."""
    slack: float
    """CAD kernels leave the vertices of an intersection curve up to this far from its faces."""


def precision_of(vertices: Floats) -> Precision:
    size = max(float(np.ptp(column)) for column in vertices.T)
    largest = float(max(vertices.max(), -vertices.min()))
    values = np.abs(vertices[:: max(1, len(vertices) // _SAMPLE)]).ravel()
    values = values[values > 1e-4 * largest]
    rounding = _FLOAT32_ERROR * largest
    if len(values):
        # Six significant digits, as C's %g writes; or a fixed number of decimals.
        if _are_multiples(values, 10 ** (np.floor(np.log10(values)) - 5)):
            rounding = max(rounding, 0.5 * 10 ** (np.floor(np.log10(largest * (1 - 1e-9))) - 5))
        for step in (1e-3, 1e-4, 1e-5, 1e-6):
            # A drawing of round numbers is exact, however few decimals it needs.
            if step < 1e-4 * size and _are_multiples(values, step) and not _are_multiples(values, 10 * step):
                rounding = max(rounding, step / 2)
    # A file may have been moved to the origin after it was rounded, or moved far off with all its digits.
    is_single = np.array_equal(values.astype(np.float32), values)
    rounding = float(np.clip(rounding, 2 * _FLOAT32_ERROR * size, (1e-3 if is_single else 1e-4) * size))
    tolerance = max(4 * rounding, 4e-6 * size)
    return Precision(rounding, tolerance, max(2 * tolerance, 1e-4 * size))


def _are_multiples(values: Floats, steps: Floats | float) -> bool:
    error = np.abs(values - np.round(values / steps) * steps)
    return bool((error <= 1.01 * _FLOAT32_ERROR * values).all() and np.mean(error < 0.1 * steps) > 0.9)
