"""Finding and converting the long runs of plain `<vertex>` and `<triangle>` elements that are nearly all of a model.

An XML parser calls Python once an element, which is ten times too slow; a pattern for one spelling is wrong on the next
exporter's. So a block is cut at its quotes into values and the gaps between them. A file has only a few different gaps
(` y=`, `/> <vertex x=`), and each is parsed once. Whatever is not understood here is in no run and is left to the XML
parser, which also confirms where each run starts, since a comment may hold the same text.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.decimals import FIRST_BYTES, MARGIN, Offsets, eight_bytes, parse_floats, parse_integers
from models3d.geometry.formats.threemf.paint import painted_filament
from models3d.geometry.formats.threemf.rows import LARGEST_INDEX, PRUSA_PAINT, TRIANGLE_COLUMNS, UNSET, VERTEX_COLUMNS

PADDING = b" " * MARGIN

_SHORTEST_RUN = 6
_LONGEST_GAP = 96
_MOST_GAPS = 512
_SPACE = rb"[ \t\r\n]"
_PREFIX = rb"(?:[A-Za-z_][\w.-]*:)?"
_GAP = re.compile(
    rb"(?:%(space)s*(?:/>|>%(space)s*</%(prefix)s(?:vertex|triangle)>)%(space)s*<(%(prefix)s(?:vertex|triangle)))?"
    rb"%(space)s+(?!xmlns)(%(prefix)s[A-Za-z_][\w.-]*)=" % {b"space": _SPACE, b"prefix": _PREFIX}
)
_COLUMNS = {name.encode(): index for index, name in enumerate(VERTEX_COLUMNS + TRIANGLE_COLUMNS)}
_FIRST_TRIANGLE_COLUMN, _PAINT_COLUMN, _IGNORED_COLUMN = len(VERTEX_COLUMNS), len(_COLUMNS) - 1, len(_COLUMNS)
# What a gap does. From 1 up, it opens an element: odd numbers are the spellings of `vertex`, even ones of `triangle`.
_UNKNOWN, _CONTINUES = -1, 0
_MIXER = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Run:
    start: int
    second: int
    """Where its second element starts."""
    end: int
    rows: NDArray[Any]
    """From the second element on: coordinates, or three or all of TRIANGLE_COLUMNS."""
    element: str


class RunFinder:
    _hashes: NDArray[np.uint64]
    """Of the gaps that were parsed, ascending."""
    _meanings: NDArray[np.int16]
    """(2, gaps): action and column."""

    def __init__(self) -> None:
        self._elements: dict[bytes, int] = {}
        self._forget_gaps()

    def find(self, text: bytes) -> list[Run]:
        """In their order. `text` has PADDING at both ends."""
        codes = np.frombuffer(text, np.uint8)
        quotes = np.flatnonzero(codes == ord('"'))
        if b"'" in text and text.count(b"'") > len(quotes):
            quotes = np.flatnonzero(codes == ord("'"))
        opening = np.flatnonzero(codes.take(quotes[1:-1] - 1) == ord("=")) + 1
        if len(opening) < 3 * _SHORTEST_RUN:
            return []
        opens, closes = quotes.take(opening), quotes.take(opening + 1)
        actions, columns = self._read_gaps(text, quotes.take(opening - 1) + 1, opens)
        actions[1:][np.diff(opening) != 2] = _UNKNOWN
        begins = actions != _CONTINUES
        begins[0] = True
        firsts, owners = np.flatnonzero(begins), np.cumsum(begins) - 1
        elements = actions.take(firsts)
        values = _Values(text, opens + 1, closes, columns, owners)
        (vertices, whole_vertices), (triangles, whole_triangles) = values.vertices(), values.triangles()
        plain = (elements > 0) & np.where(elements & 1, whole_vertices, whole_triangles)
        # Only the gap that opens the next element shows that this one has no further attributes or content.
        plain[:-1] &= elements[:-1] == elements[1:]
        plain[-1] = False
        bounds = np.flatnonzero(np.diff(plain, prepend=False)).reshape(-1, 2)
        bounds = bounds[bounds[:, 1] - bounds[:, 0] >= _SHORTEST_RUN]
        anchors = opens[firsts[np.column_stack([bounds[:, 0], bounds[:, 0] + 1, bounds[:, 1]])]].tolist()
        runs = []
        for (first, stop), places in zip(bounds.tolist(), anchors, strict=True):
            start, second, end = (text.rfind(b"<", 0, place) for place in places)
            element, table = ("vertex", vertices) if elements[first] & 1 else ("triangle", triangles)
            runs.append(Run(start, second, end, table[first + 1 : stop], element))
        return runs

    def _read_gaps(self, text: bytes, starts: Offsets, ends: Offsets) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """What each gap does, and the column of the value after it."""
        hashes = _hashes(text, starts, ends - starts)
        if len(self._hashes) > _MOST_GAPS:
            self._forget_gaps()
        slots = np.searchsorted(self._hashes, hashes)
        new = np.flatnonzero(self._hashes.take(slots, mode="clip") != hashes)
        if len(new):
            distinct, examples = np.unique(hashes[new], return_index=True)
            spans = zip(starts[new[examples]].tolist(), ends[new[examples]].tolist(), strict=True)
            meanings = np.array([self._meaning(text[start:end]) for start, end in spans], np.int16)
            self._hashes = np.concatenate([self._hashes, distinct])
            order = np.argsort(self._hashes)
            self._hashes, self._meanings = self._hashes[order], np.hstack([self._meanings, meanings.T])[:, order]
            slots = np.searchsorted(self._hashes, hashes)
        return self._meanings[0].take(slots), self._meanings[1].take(slots)

    def _meaning(self, gap: bytes) -> tuple[int, int]:
        match = _GAP.fullmatch(gap) if len(gap) <= _LONGEST_GAP and len(self._elements) < _MOST_GAPS else None
        if match is None:
            return _UNKNOWN, _IGNORED_COLUMN
        element, name = match.groups()
        column = _PAINT_COLUMN if name.endswith(f":{PRUSA_PAINT}".encode()) else _COLUMNS.get(name, _IGNORED_COLUMN)
        if element is None:
            return _CONTINUES, column
        return self._elements.setdefault(element, 2 * len(self._elements) + 2 - element.endswith(b"vertex")), column

    def _forget_gaps(self) -> None:
        self._hashes = np.zeros(1, np.uint64)
        self._meanings = np.array([[_UNKNOWN], [_IGNORED_COLUMN]], np.int16)


def _hashes(text: bytes, starts: Offsets, lengths: Offsets) -> NDArray[np.uint64]:
    """Of each gap's length and its first _LONGEST_GAP bytes."""
    hashes = eight_bytes(text, starts) & FIRST_BYTES.take(lengths, mode="clip")
    hashes += lengths.astype(np.uint64) * _MIXER
    longer = np.flatnonzero(lengths > 8)
    for offset in range(8, _LONGEST_GAP, 8):
        if not len(longer):
            break
        left = lengths.take(longer) - offset
        mixed = hashes.take(longer) * _MIXER
        mixed ^= mixed >> 32
        hashes[longer] = mixed + (eight_bytes(text, starts.take(longer) + offset) & FIRST_BYTES.take(left, mode="clip"))
        longer = longer[left > 8]
    return hashes


@dataclass(frozen=True, eq=False)
class _Values:
    """The attribute values of a block. Each method gives a row for every element, and whether that row is whole."""

    text: bytes
    starts: Offsets
    ends: Offsets
    columns: NDArray[np.int16]
    owners: Offsets

    def vertices(self) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        count = self.owners[-1] + 1
        chosen = np.flatnonzero(self.columns < _FIRST_TRIANGLE_COLUMN)
        if not len(chosen):
            return np.empty((0, 3)), np.zeros(count, bool)
        table = np.full((count, 3), np.nan)
        cells = 3 * self.owners.take(chosen) + self.columns.take(chosen)
        table.reshape(-1)[cells] = parse_floats(self.text, self.starts.take(chosen), self.ends.take(chosen))
        missing = np.isnan(table)
        return table, ~(missing[:, 0] | missing[:, 1] | missing[:, 2])

    def triangles(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        count = self.owners[-1] + 1
        chosen = np.flatnonzero((self.columns >= _FIRST_TRIANGLE_COLUMN) & (self.columns < _PAINT_COLUMN))
        if not len(chosen):
            return np.empty((0, 3), np.int32), np.zeros(count, bool)
        painted = np.flatnonzero(self.columns == _PAINT_COLUMN)
        owners, columns = self.owners.take(chosen), self.columns.take(chosen) - _FIRST_TRIANGLE_COLUMN
        width = len(TRIANGLE_COLUMNS) if len(painted) or columns.max() >= 3 else 3
        table = np.full((count, width), UNSET, np.int32)
        numbers, unread = parse_integers(self.text, self.starts.take(chosen), self.ends.take(chosen))
        table.reshape(-1)[width * owners + columns] = numbers
        whole = (table[:, 0] | table[:, 1] | table[:, 2]) >= 0
        whole[owners[unread | (numbers.view(np.uint64) > LARGEST_INDEX)]] = False
        if len(painted):
            spans = zip(self.starts.take(painted).tolist(), self.ends.take(painted).tolist(), strict=True)
            codes = [self.text[start:end] for start, end in spans]
            filaments = {code: painted_filament(code.decode()) if code.isalnum() else UNSET for code in set(codes)}
            table[self.owners[painted], -1] = [filaments[code] for code in codes]
            whole[self.owners[painted]] &= table[self.owners[painted], -1] != UNSET
        return table, whole
