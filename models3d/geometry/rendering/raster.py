"""A scanline z-buffer.

Testing the pixels of each triangle's box is simpler, but a CAD sliver's box can be the whole picture. Here a triangle
costs its rows and its own pixels. A pixel holds one integer: the bits of its closeness, with the lowest replaced by the
triangle's number, so one `maximum` settles both. An edge is always followed from its upper end, and so the triangles on
its two sides leave no gap.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.ragged import Rows, portions, repeater
from models3d.geometry.rendering.drawable import PIECE_BITS
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.loads import Load

Keys = NDArray[np.int64]
"""(height × width,); 0 where nothing is."""

_AT_ONCE = 1 << 15
_LOW = 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class Window:
    """Only keys between these two are drawn."""

    floor: Keys | None = None
    ceiling: Keys | None = None


class Raster:
    def __init__(self, lens: Lens, number_bits: int, window: Window | None = None) -> None:
        self._lens, self._window = lens, window or Window()
        self.number_mask = (1 << number_bits) - 1
        self.keys: Keys = np.zeros(lens.width * lens.height, np.int64)

    def draw(self, clip: Floats, corners: Rows, first_number: int = 0, backs: Floats | None = None) -> None:
        """Triangles as (3, m) columns of (4, n) clip coordinates, numbered in order.

        One whose area on the screen has the sign of its entry in `backs` is left out.
        """
        places = np.arange(corners.shape[1])
        if (behind := clip[3] < self._lens.near).any():
            clip, corners, places = _clipped(clip, corners, behind, self._lens.near)
        screen = clip[:3] / np.maximum(clip[3], self._lens.near)
        columns, rows = _ceiling(screen[0], self._lens.width), _ceiling(screen[1], self._lens.height)
        a, b, c = (rows << 16 | columns).astype(np.int32).take(corners)
        differences = a ^ b | a ^ c
        # A triangle that lies between two rows or two columns, or beside the picture, covers no pixel.
        alive = np.flatnonzero((differences > 0xFFFF) & (differences & 0xFFFF != 0))
        if backs is not None:
            x, y = screen[:2].take(corners.take(alive, axis=1), axis=1)
            areas = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
            alive = alive.compress(areas * backs.take(places.take(alive)) <= 0)
        a, b, c = (rows << 32 | np.arange(len(rows))).take(corners.take(alive, axis=1))
        top, bottom = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        middle, numbers = a ^ b ^ c ^ top ^ bottom, places.take(alive) + first_number
        first_rows = top >> 32
        heights = (bottom >> 32) - first_rows
        for some in portions(heights, _AT_ONCE):
            by_row, row = repeater(heights[some])
            row += by_row(first_rows[some])
            self._spans(screen, row, *(by_row(values[some]) for values in (top, middle, bottom, numbers)))

    def _spans(self, screen: Floats, row: Rows, top: Rows, middle: Rows, bottom: Rows, numbers: Rows) -> None:
        """One row of one triangle each. Its corners come as their row and their index, in one integer."""
        x, y, closeness = screen
        # All ones above the middle corner. Masks choose without the branches that make `where` slow.
        upper = (row - (middle >> 32)) >> 63
        short = (middle ^ (top ^ middle) & upper) & _LOW, (bottom ^ (middle ^ bottom) & upper) & _LOW
        edges, height = (short, (top & _LOW, bottom & _LOW)), row.astype(np.float64)
        shares = [(height - (begin := y.take(start))) / (y.take(end) - begin) for start, end in edges]
        one, other = (_along(x, *edge, share) for edge, share in zip(edges, shares, strict=True))
        ends = _ceiling(one, self._lens.width), _ceiling(other, self._lens.width)
        filled = np.flatnonzero(ends[0] != ends[1])
        left, widths = np.minimum(*ends).take(filled), np.abs(ends[0] - ends[1]).take(filled)
        # Closeness is taken along the edges: a sliver's plane is too uncertain to take it from.
        near_one, near_other = (
            _along(closeness, start.take(filled), end.take(filled), share.take(filled))
            for (start, end), share in zip(edges, shares, strict=True)
        )
        one = one.take(filled)
        slopes = (near_other - near_one) / (other.take(filled) - one)
        firsts = near_one + (left - one) * slopes
        starts, numbers = row.take(filled) * self._lens.width + left, numbers.take(filled)
        for some in portions(widths, _AT_ONCE):
            self._fill(starts[some], widths[some], firsts[some], slopes[some], numbers[some])

    def _fill(self, starts: Rows, widths: Rows, firsts: Floats, slopes: Floats, numbers: Rows) -> None:
        by_pixel, steps = repeater(widths)
        closeness = by_pixel(slopes)
        closeness *= steps
        closeness += by_pixel(firsts)
        keys = closeness.view(np.int64)
        keys &= ~self.number_mask
        keys |= by_pixel(numbers)
        steps += by_pixel(starts)
        if self._window.ceiling is not None:
            keys *= keys < self._window.ceiling.take(steps)
        if self._window.floor is not None:
            keys *= keys > self._window.floor.take(steps)
        np.maximum.at(self.keys, steps, keys)

    def depths(self, pixels: Rows | slice) -> Floats:
        closeness = (self.keys[pixels] & ~self.number_mask).view(np.float64)
        return np.asarray(self._lens.depth_of(closeness), np.float64)


def raster_for(loads: Sequence[Load], lens: Lens, window: Window | None = None) -> Raster:
    """Empty. A triangle's number is its load's index, followed by `PIECE_BITS` for its place in the load."""
    return Raster(lens, PIECE_BITS + len(loads).bit_length(), window)


def rasterise(loads: Sequence[Load], lens: Lens, window: Window | None = None) -> Raster:
    raster = raster_for(loads, lens, window)
    uncut = window is None or (window.floor is None and window.ceiling is None)
    for index, load in enumerate(loads):
        if (clip := load.in_view(lens)) is not None:
            raster.draw(clip, load.corners(), index << PIECE_BITS, _hidden_backs(load, lens, clip) if uncut else None)
    return raster


def _hidden_backs(load: Load, lens: Lens, clip: Floats) -> Floats | None:
    """By triangle: the sign of its area when it is seen from behind, or 0 where that side may show."""
    placed = load.placed
    sealed = placed.drawable.sealed[placed.drawable.part_meshes[placed.parts[load.members]]]
    if lens.far is None and sealed.any():
        # The camera may be inside a part that reaches the near plane.
        sealed &= placed.sizes[load.members] < clip[3].min() - lens.near
    if not sealed.any():
        return None
    signs: Floats = np.where(placed.mirrored[load.members], -1.0, 1.0) * sealed
    return signs.take(load.item_owners())


def window_behind(plane: Floats, lens: Lens) -> Window:
    """What is left when all in front of a plane in clip coordinates is cut away."""
    across, down, slope, offset = plane
    limits = np.add.outer(down * np.arange(lens.height) + offset, across * np.arange(lens.width)).ravel()
    # A plane that is seen edge-on keeps all or nothing of each ray.
    limits = limits / -slope if abs(slope) > 1e-200 else np.where(limits > 0, 0, np.inf)
    keys = np.maximum(limits, 0, out=limits).view(np.int64)
    return Window(floor=keys) if slope < -1e-200 else Window(ceiling=keys)


def _ceiling(values: Floats, most: int) -> Rows:
    return np.asarray(np.ceil(values.clip(0, most)).astype(np.intp))


def _along(values: Floats, start: Rows, end: Rows, share: Floats) -> Floats:
    first, change = values.take(start), values.take(end)
    change -= first
    change *= share
    change += first
    return change


def _clipped(clip: Floats, corners: Rows, behind: NDArray[np.bool_], near: float) -> tuple[Floats, Rows, Rows]:
    """Points and triangles in front of the near plane, and the triangle that each came from."""
    flags = behind[corners]
    counts = flags.sum(axis=0)
    whole, crossing = np.flatnonzero(counts == 0), np.flatnonzero((counts == 1) | (counts == 2))
    tip_behind = counts[crossing] == 1
    turn = (flags[:, crossing] == tip_behind).argmax(axis=0)
    tip, second, third = (corners[(turn + step) % 3, crossing] for step in range(3))
    cuts = []
    for corner in (second, third):
        seen, unseen = clip[:, np.where(tip_behind, corner, tip)], clip[:, np.where(tip_behind, tip, corner)]
        cuts.append(seen + (unseen - seen) * ((seen[3] - near) / (seen[3] - unseen[3])))
    first_cut = clip.shape[1] + np.arange(len(crossing))
    second_cut = first_cut + len(crossing)
    triangles = [
        corners[:, whole],
        np.array([np.where(tip_behind, second, tip), first_cut, second_cut]),
        np.array([second, third, second_cut])[:, tip_behind],
    ]
    return np.hstack([clip, *cuts]), np.hstack(triangles), np.concatenate([whole, crossing, crossing[tip_behind]])
