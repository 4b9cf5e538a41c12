"""What stands in a picture's corners. Each function gives the box that it covers."""

import numpy as np

from models3d.geometry.rendering import colors, rulers
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.pen import Box, Pen

_MARGIN = 12


def draw_axes(pen: Pen, lens: Lens) -> Box:
    """The file's own, at the bottom left."""
    arm, room = 24 * pen.zoom, 42 * pen.zoom
    origin = np.array([room, pen.height - room])
    for axis in np.argsort(-lens.axes[2]):
        way = lens.axes[:2, axis]
        if (length := np.hypot(*way)) > 0.15:
            pen.line([tuple(origin), tuple(origin + way * arm)], colors.AXES[axis], 2)
            at = origin + way * (arm + 9 * pen.zoom / length)
            pen.text(tuple(at), "XYZ"[axis], colors.AXES[axis], 12, align=0.5, halo=colors.STAGE)
    return 0, pen.height - 2 * room, 2 * room, pen.height


def draw_scale_bar(pen: Pen, lens: Lens, units: str) -> Box:
    """At the bottom right. In perspective it holds at the depth of the camera's target."""
    pixel = float(lens.pixel_size(lens.distance))
    length = rulers.round_step(min(60 * pen.zoom, pen.width / 8) * pixel)
    right, base = pen.width - round(_MARGIN * pen.zoom), pen.height - round(_MARGIN * pen.zoom)
    left, tick = right - length / pixel, 5 * pen.zoom
    bar = [(left, base - tick), (left, base), (right, base), (right, base - tick)]
    pen.line(bar, colors.STAGE, 4)
    pen.line(bar, colors.INK, 1.5)
    text = rulers.lengths([length], units) + (" at the centre" if lens.far is None else "")
    pen.text((right, base - 15 * pen.zoom), text, colors.INK, 12, align=1, halo=colors.STAGE)
    return min(left, right - pen.measure(text, 12)), base - 24 * pen.zoom, pen.width, pen.height


def draw_caption(pen: Pen, caption: str, note: str, inset: tuple[float, float] = (0, 0)) -> Box:
    """At the top left, with a quieter line under it."""
    left, top, right = inset[0] + _MARGIN * pen.zoom, inset[1] + 6 * pen.zoom, 0.0
    for text, color, size in ((caption, colors.INK, 15), (note, colors.MUTED, 13)):
        if text:
            text = pen.shortened(text, pen.width - left - _MARGIN, size)
            pen.text((left, top + 10 * pen.zoom), text, color, size, halo=colors.STAGE)
            top, right = top + 20 * pen.zoom, max(right, left + pen.measure(text, size))
    return 0, 0, right, top
