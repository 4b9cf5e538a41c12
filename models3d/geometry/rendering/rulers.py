"""Round numbers, and lengths in words."""

import math
from collections.abc import Iterable

import numpy as np

from meshcue.contract.files.formats import MILLIMETRES
from models3d.geometry.placements import Floats


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 ... or of 0.5, 0.2 ... that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def ticks(low: float, high: float, step: float) -> Floats:
    return np.arange(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1, dtype=np.float64) * step


def number(value: float, step: float) -> str:
    """With the decimals that a multiple of `step` needs."""
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def unit_name(units: str) -> str:
    return units if units in MILLIMETRES else "units"


def lengths(values: Iterable[float], units: str) -> str:
    written = (np.format_float_positional(value, 5, fractional=False, trim="-") for value in values)
    return f"{' x '.join(written)} {unit_name(units)}"
