"""The ruled sheet under a flat section: in millimetres, where the units are known."""

from dataclasses import dataclass

import numpy as np

from meshcue.contract.files.formats import MILLIMETRES
from models3d.geometry.placements import Floats
from models3d.geometry.rendering import colors, rulers
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.pen import Pen

_FINEST, _NUMBER_ROOM = 6, 48


@dataclass(frozen=True, eq=False)
class _Ruler:
    name: str
    start: float
    """Its reading at the first pixel."""
    rate: float
    pixels: int

    def marks(self, step: float) -> tuple[Floats, Floats]:
        """The readings that are multiples of `step`, and their pixels."""
        low, high = sorted((self.start, self.start + self.rate * (self.pixels - 1)))
        values = rulers.ticks(low, high, step)
        return values, np.rint((values - self.start) / self.rate)


class Paper:
    def __init__(self, lens: Lens, units: str, zoom: float) -> None:
        factor = next((factor for name, factor in MILLIMETRES.items() if name == units), None)
        self.units, self.factor = ("mm", factor) if factor else (units, 1.0)
        corner = lens.unproject(np.zeros(1), np.zeros(1), np.zeros(1))[0]
        self._rulers = []
        for way, pixels, name in ((lens.axes[0], lens.width, "u"), (lens.axes[1], lens.height, "v")):
            axis = int(np.abs(way).argmax())
            # Along one of the file's axes it reads that coordinate. Otherwise it counts rightwards or upwards.
            straight = abs(way[axis]) > 1 - 1e-9
            sign = np.sign(way[axis]) if straight else (1 if name == "u" else -1)
            start, rate = sign * self.factor * (corner @ way), sign * self.factor / lens.scale
            self._rulers.append(_Ruler("XYZ"[axis] if straight else name, float(start), float(rate), pixels))
        self.step = rulers.round_step(_FINEST * zoom * self.factor / lens.scale)
        self._bold = 10.0 ** np.ceil(np.log10(self.step * 4))

    def draw_lines(self, canvas: colors.Canvas, buffers: Buffers) -> None:
        strengths = [np.zeros(ruler.pixels, np.float32) for ruler in self._rulers]
        for strength, ruler in zip(strengths, self._rulers, strict=True):
            for step, opacity in ((self.step, 0.13), (self._bold, 0.42)):
                strength[ruler.marks(step)[1].astype(np.intp)] = opacity
        cover = np.maximum.outer(strengths[1], strengths[0]).ravel()
        pixels = np.flatnonzero(cover > 0)
        colors.blend(canvas, pixels, colors.GHOST, cover[pixels] * np.where(buffers.covered[pixels], 0.4, 1))

    def draw_rulers(self, pen: Pen) -> tuple[float, float]:
        """Along the left and the bottom. Gives the inset of what is left."""
        across, down = self._rulers
        widest = max(pen.measure(rulers.number(ruler.start, self.step), 12) for ruler in self._rulers)
        step = rulers.round_step(max(_NUMBER_ROOM * pen.zoom, widest * 1.5) * abs(across.rate))
        left, bottom, tick = round(widest + 24 * pen.zoom), pen.height - round(26 * pen.zoom), 4 * pen.zoom
        pen.fill((0, 0, left, pen.height), colors.STAGE)
        pen.fill((0, bottom, pen.width, pen.height), colors.STAGE)
        pen.fill((left, 0, left, bottom), colors.RULE)
        pen.fill((left, bottom, pen.width, bottom), colors.RULE)
        for value, x in zip(*across.marks(step), strict=True):
            if left + widest / 2 < x < pen.width - widest / 2 - 24 * pen.zoom:
                pen.fill((x, bottom, x, bottom + tick), colors.INK)
                pen.text((x, bottom + 14 * pen.zoom), rulers.number(value, step), colors.INK, 12, align=0.5)
        for value, y in zip(*down.marks(step), strict=True):
            if 30 * pen.zoom < y < bottom - tick:
                pen.fill((left - tick, y, left, y), colors.INK)
                pen.text((left - 2 * tick, y), rulers.number(value, step), colors.INK, 12, align=1)
        pen.text((pen.width - 2 * tick, bottom + 14 * pen.zoom), across.name, colors.MUTED, align=1)
        pen.text((left - 2 * tick, 12 * pen.zoom), down.name, colors.MUTED, align=1)
        return left, 0
