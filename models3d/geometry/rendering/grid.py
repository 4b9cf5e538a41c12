"""A grid behind the model, numbered with the file's own coordinates."""

import numpy as np

from models3d.geometry.placements import Floats
from models3d.geometry.rendering import colors, rulers
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.pen import Pen
from models3d.geometry.rendering.staging import Staging
from models3d.geometry.rendering.strokes import Strokes

_SMALLEST_CELL = 16
_MOST_LINES = 200
# A camera that looks along the floor more closely than this gets a wall instead.
_GRAZING = 0.2


class Grid:
    def __init__(self, staging: Staging, buffers: Buffers, zoom: float) -> None:
        lens, (low, high) = buffers.lens, staging.model_bounds
        self._buffers, self._zoom, forward = buffers, zoom, lens.axes[2]
        across = staging.upright[2] if abs(forward @ staging.upright[2]) > _GRAZING else forward
        self._flat = int(np.abs(across).argmax())
        self._axes = [axis for axis in range(3) if axis != self._flat]
        least = _SMALLEST_CELL * zoom * float(lens.pixel_size(lens.distance))
        self.step = rulers.round_step(max(least, staging.size / _MOST_LINES))
        self._low = np.floor(low / self.step - 0.25) * self.step
        self._high = np.ceil(high / self.step + 0.25) * self.step
        self._low[self._flat] = self._high[self._flat] = (high if forward[self._flat] > 0 else low)[self._flat]

    def draw_lines(self, canvas: colors.Canvas) -> None:
        lens, lines = self._buffers.lens, np.concatenate([self._lines(axis) for axis in self._axes])
        # The model stands on the grid, and a face that lies in it must win.
        depths = np.where(self._buffers.covered, np.float32(-np.inf), np.float32(np.inf))
        counts = np.concatenate([np.rint(self._lines(axis)[:, 0, axis] / self.step) for axis in self._axes])
        Strokes(lens, depths, self._zoom).add(lines[counts % 5 != 0]).paint(canvas, colors.RULE, 0.3)
        Strokes(lens, depths, self._zoom).add(lines[counts % 5 == 0]).paint(canvas, colors.RULE, 0.7)

    def draw_numbers(self, pen: Pen) -> None:
        """Along the two borders that are lowest and leftmost, in the colours of their axes."""
        lens = self._buffers.lens
        for axis in self._axes:
            lines = self._lines(axis)
            way = lens.axes[:2] @ (lines[0, 1] - lines[0, 0])
            lines = lines if way[1] - 0.2 * way[0] > 0 else lines[:, ::-1]
            ends = lens.project(lines[:, 1])[:2].T
            outwards = ends - lens.project(lines[:, 1] + (lines[:, 0] - lines[:, 1]) / 100)[:2].T
            texts = [rulers.number(value, self.step) for value in lines[:, 0, axis]]
            half = np.array([max(pen.measure(text, 12) for text in texts), 12 * pen.zoom]) / 2
            spacing = np.nan_to_num(np.abs(np.diff(ends, axis=0)) / (2 * half + 6), nan=np.inf).max(axis=1).min()
            every = rulers.round_step(max(1 / max(spacing, 1e-3), 1))
            for line, end, outward, text in zip(lines, ends, outwards, texts, strict=True):
                if round(line[0, axis] / self.step) % every == 0 and np.hypot(*outward) > 0:
                    at, corner = end + outward / np.hypot(*outward) * (half + 5 * pen.zoom), (pen.width, pen.height)
                    if ((end >= 0) & (end < corner)).all():
                        pen.text(
                            tuple(at.clip(half + 2, corner - half - 2)),
                            text,
                            colors.AXES[axis],
                            12,
                            align=0.5,
                            halo=colors.STAGE,
                        )

    def _lines(self, axis: int) -> Floats:
        """(k, 2, 3): those on which this coordinate stays the same."""
        values = rulers.ticks(self._low[axis], self._high[axis], self.step)
        lines = np.tile(np.array([self._low, self._high]), (len(values), 1, 1))
        lines[:, :, axis] = values[:, None]
        return lines
