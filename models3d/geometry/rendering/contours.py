"""Work on the finished pixels: silhouettes, and smoothing the steps of every sharp border."""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.rendering import colors
from models3d.geometry.rendering.ragged import Rows
from models3d.geometry.rendering.surfaces import Buffers

# In pixel sizes: a step in depth that neither side's slope accounts for. Deeper steps get darker lines.
_STEP, _DEEP_STEP = 3, 14
_DARKNESS = 0.62
_CONTRAST = 28
_LONGEST_STAIR = 48


def draw_silhouettes(canvas: colors.Canvas, buffers: Buffers) -> None:
    """On the nearer side of each step in depth."""
    lens = buffers.lens
    depths = np.minimum(buffers.depths, np.float32(1e30))
    least = np.float32(_STEP) * np.abs(lens.pixel_size(depths))
    ink = np.zeros(len(depths), np.float32)
    for stride in (1, lens.width):
        steps = depths[stride:] - depths[:-stride]
        found = np.flatnonzero(np.abs(steps) > (np.minimum(least[stride:], least[:-stride]) if least.ndim else least))
        found = found[(found + 1) % lens.width != 0] if stride == 1 else found
        step, before, after = (steps.take(found + offset, mode="clip") for offset in (0, -stride, stride))
        # Across a crease or a steep slope, a step lies between the steps on its two sides.
        excess = np.maximum(step - np.maximum(before, after), np.minimum(before, after) - step)
        nearer = found + stride * (step < 0)
        excess = np.where(np.abs(step) > 1e29, np.inf, excess.astype(float) / lens.pixel_size(depths[nearer]))
        np.maximum.at(ink, nearer, np.clip((excess - _STEP) / (_DEEP_STEP - _STEP), 0, 1).astype(np.float32))
    pixels = np.flatnonzero(ink > 0)
    colors.blend(canvas, pixels, colors.INK, ink[pixels] * np.float32(_DARKNESS))


def smooth(canvas: colors.Canvas, width: int) -> None:
    """Morphological anti-aliasing: along each stair of a border, pixels take the share that a straight line gives.

    Four samples a pixel would cost four pictures; this costs only the borders.
    """
    brightness = (canvas[:, 1].astype(np.int16) * 2 + canvas[:, 0] + canvas[:, 2]).reshape(-1, width)
    below, beside = np.zeros((2, *brightness.shape), bool)
    below[:-1] = np.abs(brightness[1:] - brightness[:-1]) > 4 * _CONTRAST
    beside[:, :-1] = np.abs(brightness[:, 1:] - brightness[:, :-1]) > 4 * _CONTRAST
    upright = np.flatnonzero(beside)
    for borders, crossing, along, across in (
        (np.flatnonzero(below), beside.ravel(), 1, width),
        (upright[np.argsort((upright % width).astype(np.uint16), kind="stable")], below.ravel(), width, 1),
    ):
        if len(borders):
            shares = _shares(borders, crossing, along, across)
            for side, sign in ((0, 1), (across, -1)):
                taking = np.flatnonzero(shares * sign > 0)
                others = colors.read(canvas, borders[taking] + across - side)
                colors.blend(canvas, borders[taking] + side, others, shares[taking] * sign)


def _shares(borders: Rows, crossing: NDArray[np.bool_], along: int, across: int) -> NDArray[np.float32]:
    """How far the true border lies inside each pixel before it (positive) or after it (negative)."""
    starts = np.flatnonzero(np.diff(borders, prepend=-along - 1) != along)
    lengths = np.diff(starts, append=len(borders))
    first, last = borders[starts] - along, borders[starts + lengths - 1]
    turns = [
        crossing.take(end, mode="clip").astype(np.int8) - crossing.take(end + across, mode="clip")
        for end in (first, last)
    ]
    # A border that turns the same way at both ends, or runs on for long, may be a true corner.
    turns = [turn * ((lengths <= _LONGEST_STAIR) & ((turns[0] != turns[1]) | (lengths < 12))) for turn in turns]
    stairs = np.repeat(np.arange(len(starts)), lengths)
    position = (np.arange(len(borders)) - starts[stairs] + 0.5) / lengths[stairs] - 0.5
    shares = np.where(position < 0, turns[0][stairs], turns[1][stairs]) * np.abs(position)
    # A stair of one pixel is part of a diagonal, whose line cuts a corner off the pixels on both of its sides.
    return np.asarray(
        np.where(lengths[stairs] == 1, (turns[0] + 2 * turns[1] * (turns[0] == 0))[stairs] / 10, shares), "f4"
    )
