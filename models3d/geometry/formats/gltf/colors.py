"""glTF keeps colours linear, and a scene keeps them in sRGB."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models3d.geometry.scene import Colors

_STEPS = 65_535


def linear_to_srgb(linear: ArrayLike) -> NDArray[np.float64]:
    values = np.clip(np.asarray(linear, np.float64), 0, 1)
    # Arranged so that white stays exactly 1.
    return np.where(values <= 0.0031308, 12.92 * values, 1 + 1.055 * (values ** (1 / 2.4) - 1))


def srgb_to_linear(srgb: ArrayLike) -> NDArray[np.float64]:
    values = np.clip(np.asarray(srgb, np.float64), 0, 1)
    return np.where(values <= 0.04045, values / 12.92, (1 + (values - 1) / 1.055) ** 2.4)


def srgb_colors(linear: NDArray[np.float32], full: int) -> Colors:
    """From (n, 3 or 4) linear channels that reach `full`."""
    steps = (np.fmin(np.fmax(linear, 0), full) * np.float32(_STEPS / full) + 0.5).astype(np.uint16)
    colors = np.empty((len(steps), 4), np.uint8)
    colors[:, :3] = _srgb_table()[steps[:, :3]]
    colors[:, 3] = np.rint(steps[:, 3] / 257) if steps.shape[1] == 4 else 255
    return colors


@cache
def _srgb_table() -> NDArray[np.uint8]:
    table: NDArray[np.uint8] = np.rint(255 * linear_to_srgb(np.linspace(0, 1, _STEPS + 1))).astype(np.uint8)
    return table
