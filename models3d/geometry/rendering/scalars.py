"""A quantity painted on the surface, such as deviation or thickness, and its legend."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models3d.geometry.areas import chunks
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.lens import Reals
from models3d.geometry.rendering.pen import Box, Pen
from models3d.geometry.rendering.staging import Staging

Values = Callable[[Rows, Rows, Floats], Reals]
"""From the part ids, triangles and (n, 3) points in their files' frames under some pixels: a value each, or NaN."""

_RISING = np.array([(72, 40, 130), (52, 104, 160), (36, 160, 150), (116, 208, 90), (253, 231, 60)])
_DIVERGING = np.array([(36, 92, 200), (130, 176, 236), (240, 240, 236), (244, 156, 112), (196, 32, 40)])


@dataclass(frozen=True)
class ScalarMap:
    """A range around zero runs from blue through white to red; any other from violet to yellow."""

    title: str
    values: Values
    low: float
    high: float

    def colors_of(self, values: Reals) -> Floats:
        diverges = self.low < 0 < self.high
        stops = (
            [self.low, self.low / 2, 0, self.high / 2, self.high] if diverges else np.linspace(self.low, self.high, 5)
        )
        return np.array([np.interp(values, stops, channel) for channel in (_DIVERGING if diverges else _RISING).T])


def draw_scalars(canvas: colors.Canvas, scalars: ScalarMap, staging: Staging, buffers: Buffers) -> None:
    """Over surfaces that were drawn matte, keeping some of their shading."""
    covered = np.flatnonzero(buffers.faces >= 0)
    for chunk in chunks(len(covered), 1 << 18):
        pixels = covered[chunk]
        parts, faces = buffers.parts[pixels].astype(np.intp), buffers.faces[pixels].astype(np.intp)
        values = scalars.values(parts, faces, staging.to_files(parts, buffers.points(pixels)))
        known = ~np.isnan(values)
        light = np.minimum(0.45 + 0.62 * canvas[pixels[known], 1] / colors.MATTE[1], 1)
        colors.write(canvas, pixels[known], colors.packed(scalars.colors_of(values[known]) * light))


def draw_legend(pen: Pen, scalars: ScalarMap) -> Box:
    """At the top right."""
    right, top = pen.width - 12 * pen.zoom, round(34 * pen.zoom)
    left, height = right - 14 * pen.zoom, round(min(150 * pen.zoom, pen.height / 2))
    title = pen.shortened(scalars.title, pen.width / 2)
    pen.text((right, 16 * pen.zoom), title, colors.INK, align=1, halo=colors.STAGE)
    for row, color in enumerate(scalars.colors_of(np.linspace(scalars.high, scalars.low, height + 1)).T.astype(int)):
        pen.fill((left, top + row, right, top + row), tuple(color.tolist()))
    for share in (0, 0.5, 1):
        text = f"{scalars.high + (scalars.low - scalars.high) * share:.4g}"
        pen.text((left - 5 * pen.zoom, top + height * share), text, colors.INK, 12, align=1, halo=colors.STAGE)
    return right - max(pen.measure(title), 70 * pen.zoom), 0, pen.width, top + height + 8 * pen.zoom
