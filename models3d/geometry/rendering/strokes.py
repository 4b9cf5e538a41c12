"""Anti-aliased lines in space, hidden where a surface lies before them."""

from collections.abc import Sequence

import numpy as np

from meshcue.contract.drawing.shots import Color
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import Rows, portions, spread
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.lens import Lens, Reals
from models3d.geometry.rendering.loads import Load
from models3d.geometry.rendering.samples import Singles

_AT_ONCE = 1 << 15
# In pixel sizes: a line on a surface may lie this far behind the pixels around it.
SLACK = 1.5
# In pixels: the edges of a part that is smaller than this would paint it black, so they fade.
_SMALL_PART = 40


def segments_of(points: Floats, *, closed: bool = False) -> Floats:
    """(k, 2, 3) from a polyline."""
    segments = np.stack([points, np.roll(points, -1, axis=0)], axis=1)
    return segments if closed else segments[:-1]


class Strokes:
    """Collects how much of each pixel lines cover, so that where they meet they are no darker."""

    def __init__(self, lens: Lens, depths: Singles | None, width: float = 1, cut: Floats | None = None) -> None:
        self._lens, self._depths, self._width = lens, depths, width
        self._cover = np.zeros(lens.width * lens.height, np.float32)
        # Each is positive on what it cuts away.
        self._planes = [*lens.borders, *([] if cut is None else [cut])]

    def add(self, segments: Floats) -> "Strokes":
        """(k, 2, 3) in the world."""
        self._add(self._lens.clip(segments[:, 0]), self._lens.clip(segments[:, 1]), np.ones(len(segments)))
        return self

    def add_edges(self, loads: Sequence[Load]) -> "Strokes":
        for load in loads:
            if (clip := load.in_view(self._lens)) is None:
                continue
            starts, ends = clip[:, ::2], clip[:, 1::2]
            sizes = load.placed.sizes[load.members][load.item_owners()]
            share = (sizes * self._lens.scale / np.maximum(starts[3], self._lens.near) / _SMALL_PART).clip(0, 1)
            self._add(starts, ends, share * share * (3 - 2 * share))
        return self

    def paint(self, canvas: colors.Canvas, color: Color, opacity: float = 1) -> None:
        pixels = np.flatnonzero(self._cover > 0.01)
        colors.blend(canvas, pixels, color, self._cover[pixels] * np.float32(opacity))

    def _add(self, starts: Floats, ends: Floats, strengths: Floats) -> None:
        lens, enters, leaves = self._lens, np.zeros(starts.shape[1]), np.ones(starts.shape[1])
        heights = [(lens.near - starts[3], lens.near - ends[3])]
        for first, last in heights + [(plane @ starts, plane @ ends) for plane in self._planes]:
            if len(out := np.flatnonzero((first > 0) | (last > 0))):
                first, last = first[out], last[out]
                crossing = first / np.where(first == last, 1, first - last)
                enters[out] = np.maximum(enters[out], np.where(first > 0, np.where(last > 0, 2, crossing), 0))
                leaves[out] = np.minimum(leaves[out], np.where(last > 0, crossing, 1))
        kept = np.flatnonzero(enters < leaves)
        starts, ways = starts.take(kept, axis=1), (ends - starts).take(kept, axis=1)
        one, other = ((clip := starts + ways * share[kept])[:3] / clip[3] for share in (enters, leaves))
        steep = np.abs(other[1] - one[1]) > np.abs(other[0] - one[0])
        for rows, order, is_steep in ((~steep, [0, 1, 2], False), (steep, [1, 0, 2], True)):
            self._walk(one[order][:, rows], other[order][:, rows], strengths[kept][rows], steep=is_steep)

    def _walk(self, one: Floats, other: Floats, strengths: Floats, *, steep: bool) -> None:
        """A pixel at a time along the first of the three coordinates, which changes the most."""
        length = self._lens.height if steep else self._lens.width
        firsts = np.ceil(np.minimum(one[0], other[0]).clip(0, length)).astype(np.intp)
        counts = np.ceil(np.maximum(one[0], other[0]).clip(0, length)).astype(np.intp) - firsts
        slopes = (other - one) / np.where(counts > 0, other[0] - one[0], 1)
        halves = self._width * np.hypot(1, slopes[1].clip(-1, 1)) / 2
        for some in portions(counts, _AT_ONCE):
            owners, steps = spread(firsts[some], counts[some])
            owners += some.start
            sideways, closeness = one[1:].take(owners, 1) + slopes[1:].take(owners, 1) * (steps - one[0].take(owners))
            self._stamp(steps, sideways, closeness, halves.take(owners), strengths.take(owners), steep=steep)

    def _stamp(
        self, steps: Rows, sideways: Reals, closeness: Reals, halves: Reals, strengths: Reals, *, steep: bool
    ) -> None:
        lens = self._lens
        along, across, breadth = (lens.width, 1, lens.width) if steep else (1, lens.width, lens.height)
        if self._depths is not None:
            depths, below = lens.depth_of(closeness), np.floor(sideways).astype(np.intp)
            sides = [self._depths.take(steps * along + (below + side).clip(0, breadth - 1) * across) for side in (0, 1)]
            seen = np.flatnonzero(depths - SLACK * lens.pixel_size(depths) <= np.maximum(*sides))
            steps, sideways, halves, strengths = steps[seen], sideways[seen], halves[seen], strengths[seen]
        nearest, reach = np.rint(sideways).astype(np.intp), int(np.ceil(self._width * 0.71))
        for offset in range(-reach, reach + 1):
            lane = nearest + offset
            cover = (halves + 0.5 - np.abs(lane - sideways)).clip(0, 1) * strengths * ((lane >= 0) & (lane < breadth))
            np.maximum.at(self._cover, steps * along + lane.clip(0, breadth - 1) * across, cover.astype(np.float32))
