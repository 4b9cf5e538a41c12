"""The page's light colours, as sRGB, and painting with them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.drawing.shots import Color
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.lens import Reals

Canvas = NDArray[np.uint8]
"""(height × width, 4). The last channel only pads a pixel to one word."""
Words = NDArray[np.uint32]
"""(n,) pixels of a canvas."""

STAGE: Color = (239, 240, 242)
PAPER: Color = (255, 255, 255)
INK: Color = (27, 30, 35)
EDGE: Color = (8, 9, 12)
MUTED: Color = (91, 98, 109)
RULE: Color = (135, 142, 153)
MATTE: Color = (195, 200, 207)
GHOST: Color = (95, 134, 196)
AXES: tuple[Color, ...] = ((200, 50, 50), (29, 133, 72), (37, 99, 217))
# None is near the marks' orange.
_CAPS = np.array(
    [
        (122, 170, 230),
        (236, 200, 98),
        (128, 200, 150),
        (196, 154, 224),
        (104, 202, 210),
        (232, 158, 186),
        (182, 202, 104),
        (156, 160, 232),
        (200, 176, 144),
    ],
    np.float32,
)


def cap_colors(parts: Rows, x: Rows, y: Rows) -> NDArray[np.float32]:
    """(3, n) from 0 to 255, hatched. Neighbouring ids differ in colour and in the way that their lines lean."""
    phase = (x + y * (parts % 2 * 2 - 1)) % 10
    hatching = np.array([0.93, 0.78, 0.93, *[1] * 7], np.float32)
    return _CAPS.T.take(parts % len(_CAPS), axis=1) * hatching.take(phase)


def blank(width: int, height: int, color: Color) -> Canvas:
    return np.full(width * height, np.array([*color, 255], np.uint8).view(np.uint32)[0]).view(np.uint8).reshape(-1, 4)


def packed(colors: Reals) -> Words:
    """From (3, n) values between 0 and 255."""
    words = np.empty((colors.shape[1], 4), np.uint8)
    for channel in range(3):
        words[:, channel] = colors[channel] + np.float32(0.5)
    return words.view(np.uint32)[:, 0]


def unpacked(words: Words) -> NDArray[np.float32]:
    """(3, n)."""
    return words.view(np.uint8).reshape(-1, 4).T[:3].astype(np.float32, order="C")


def read(canvas: Canvas, pixels: Rows) -> NDArray[np.float32]:
    return unpacked(canvas.view(np.uint32).take(pixels))


def write(canvas: Canvas, pixels: Rows, words: Words) -> None:
    canvas.view(np.uint32)[:, 0][pixels] = words


def blend(canvas: Canvas, pixels: Rows, colors: ArrayLike, alpha: Reals | float) -> None:
    """One colour, or (3, n), over distinct pixels."""
    under = read(canvas, pixels)
    write(canvas, pixels, packed(under + (np.asarray(colors, np.float32).reshape(3, -1) - under) * alpha))
