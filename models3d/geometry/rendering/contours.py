"""Work on the finished pixels: smoothing the steps of every sharp border, and silhouettes.

Both follow the stairs of a border and take the straight line through them, as morphological anti-aliasing does. Four
samples a pixel would cost four pictures; this costs only the borders.
"""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.ragged import Rows
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.samples import Singles

# In pixel sizes: a step in depth that neither side's slope accounts for. Deeper steps get darker lines.
_STEP, _DEEP_STEP = 3, 14
_DARKNESS = 0.66
_CONTRAST = 22
_LONGEST_STAIR = 64
# Stands in for the background's depth, so that differences stay finite.
_FAR = np.float32(1e30)


def smooth(canvas: colors.Canvas, width: int) -> None:
    brightness = canvas[:, 1].astype(np.int16) * 2 + canvas[:, 0] + canvas[:, 2]
    borders = [_borders(np.abs(brightness[gap:] - brightness[:-gap]) > 4 * _CONTRAST, gap, width) for gap in (width, 1)]
    for found, gap, shares in zip(borders, (width, 1), _offsets(borders, width, len(canvas)), strict=True):
        for side, sign in ((0, 1), (gap, -1)):
            taking = np.flatnonzero(shares * sign > 0)
            others = colors.read(canvas, found[taking] + gap - side)
            colors.blend(canvas, found[taking] + side, others, shares[taking] * sign)


def draw_silhouettes(canvas: colors.Canvas, buffers: Buffers) -> None:
    """A line along each step in depth."""
    lens, width = buffers.lens, buffers.lens.width
    depths, borders, strengths = np.minimum(buffers.depths, _FAR), [], []
    least = np.float32(_STEP * lens.pixel_size(float(depths.min())))
    for gap in (width, 1):
        steps = depths[gap:] - depths[:-gap]
        found = _borders(np.abs(steps) > least, gap, width)
        step, before, after = (steps.take(found + offset, mode="clip").astype(float) for offset in (0, -gap, gap))
        # Across a crease or a steep slope, a step lies between the steps on its two sides.
        excess = np.maximum(step - np.maximum(before, after), np.minimum(before, after) - step)
        excess = np.where(np.abs(step) > _FAR / 2, np.inf, excess / lens.pixel_size(depths[found + gap * (step < 0)]))
        borders.append(found[excess > _STEP])
        strengths.append(np.minimum((excess[excess > _STEP] - _STEP) / (_DEEP_STEP - _STEP), 1).astype(np.float32))
    ink = np.zeros(len(depths), np.float32)
    offsets = _offsets(borders, width, len(depths))
    for found, gap, strength, shares in zip(borders, (width, 1), strengths, offsets, strict=True):
        np.maximum.at(ink, found, strength * (0.5 + shares))
        np.maximum.at(ink, found + gap, strength * (0.5 - shares))
    pixels = np.flatnonzero(ink > 0)
    colors.blend(canvas, pixels, colors.EDGE, ink[pixels] * np.float32(_DARKNESS))


def _borders(differs: NDArray[np.bool_], gap: int, width: int) -> Rows:
    """The pixels that differ from the one `gap` further on, in order along their borders."""
    found = np.flatnonzero(differs)
    if gap == width:
        return found
    found = found[found % width != width - 1]
    return np.asarray(found[np.argsort((found % width).astype(np.uint16), kind="stable")])


def _offsets(borders: list[Rows], width: int, count: int) -> list[Singles]:
    """For level and upright borders: how far the true one lies inside each pixel, or inside the next if negative."""
    level, upright = np.zeros((2, count), np.int8)
    level[borders[0]] = upright[borders[1]] = 1
    return [_stair_offsets(borders[0], upright, 1, width), _stair_offsets(borders[1], level, width, 1)]


def _stair_offsets(borders: Rows, crossing: NDArray[np.int8], along: int, across: int) -> Singles:
    starts = np.flatnonzero(np.diff(borders, prepend=-along - 1) != along)
    lengths = np.diff(starts, append=len(borders))
    first, last = (
        crossing.take(end, mode="clip") - crossing.take(end + across, mode="clip")
        for end in (borders[starts] - along, borders[starts + lengths - 1])
    )
    # A border that turns the same way at both ends, or runs on for long, may end in true corners.
    sloping = (lengths <= _LONGEST_STAIR) & ((first != last) | (lengths < 12))
    stairs = np.repeat(np.arange(len(starts)), lengths)
    position = (np.arange(len(borders)) - starts[stairs] + 0.5) / lengths[stairs] - 0.5
    offsets = np.where(position < 0, first[stairs], last[stairs]) * np.abs(position) * sloping[stairs]
    # A stair of one pixel is part of a diagonal, which cuts a corner off the pixels on both of its sides.
    return np.asarray(np.where(lengths[stairs] == 1, np.where(first, first, last)[stairs] / 8, offsets), np.float32)
