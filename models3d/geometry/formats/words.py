"""A block of text as arrays of words and lines, so that no reader loops over either."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import MeshCueError
from meshcue.contract.files.text import LONGEST_LINE
from models3d.geometry.formats.decimals import FIRST_BYTES, MARGIN, Offsets, eight_bytes, parse_floats, parse_integers
from models3d.geometry.refusals import malformed

_LOWER_CASE = 0x2020202020202020
_QUOTED_BYTES = 80
# A no-break space from a web page, or the byte-order mark of an appended file, would hide a line's keyword.
_WIDE_BLANKS = re.compile(rb"\xc2\xa0|\xef\xbb\xbf")


def keyword(word: bytes) -> int:
    """What `Words.keywords` gives for a word, of which the first eight letters count."""
    return int.from_bytes(word[:8], "little")


def ranges(starts: Offsets, lengths: Offsets) -> Offsets:
    """Every `arange(start, start + length)`, end to end."""
    indices: Offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    indices += np.arange(len(indices))
    return indices


class Words:
    """Methods take the words' numbers in the block. White space and `separator` part words."""

    def __init__(self, block: bytes, separator: bytes = b"") -> None:
        if not block.endswith(b"\n"):
            raise malformed(f"It has a line of more than {LONGEST_LINE >> 20} MiB, so it is not a text model.")
        self.text = b"".join((b" " * MARGIN, block, b" " * MARGIN))
        self.codes = np.frombuffer(self.text, np.uint8)
        inside = self.codes > ord(" ")
        if separator:
            inside &= self.codes != ord(separator)
        if b"#" in block:
            inside[self._comment_marks] = False
        if not block.isascii():
            for blank in _WIDE_BLANKS.finditer(self.text):
                inside[slice(*blank.span())] = False
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        self.starts = edges[::2] + 1
        self.ends = edges[1::2] + 1

    @cached_property
    def lines(self) -> tuple[Offsets, Offsets]:
        """For each line that is not blank: its first word, and how many it has before any comment."""
        breaks = np.flatnonzero(self.codes == ord("\n"))
        stops = np.searchsorted(self.starts, breaks)
        firsts = np.concatenate(([0], stops[:-1]))
        if b"#" in self.text:
            marks = self._comment_marks
            np.minimum.at(stops, np.searchsorted(breaks, marks), np.searchsorted(self.starts, marks))
        filled = stops > firsts
        return firsts[filled], (stops - firsts)[filled]

    @cached_property
    def _comment_marks(self) -> Offsets:
        marks: Offsets = np.flatnonzero(self.codes == ord("#"))
        # Microsoft's C library prints NaN as 1.#QNAN, which must not be read as 1.
        return marks.compress(self.codes[marks - 1] != ord("."))

    def keywords(self, words: Offsets) -> NDArray[np.uint64]:
        starts = self.starts.take(words)
        lengths = self.ends.take(words) - starts
        return (eight_bytes(self.text, starts) | np.uint64(_LOWER_CASE)) & FIRST_BYTES.take(lengths, mode="clip")

    def floats(self, words: Offsets) -> NDArray[np.float64]:
        """NaN for a word that is no number."""
        return parse_floats(self.text, self.starts.take(words), self.ends.take(words))

    def coordinates(self, firsts: Offsets) -> NDArray[np.float64]:
        """(n, 3): the three finite numbers from each of `firsts` on."""
        values = self.floats(ranges(firsts, np.full(len(firsts), 3)))
        self.refuse(~np.isfinite(values), np.repeat(firsts, 3), "has a coordinate that is NaN, infinite or no number")
        return values.reshape(-1, 3)

    def integers(self, words: Offsets) -> NDArray[np.int64]:
        values, unread = parse_integers(self.text, self.starts.take(words), self.ends.take(words))
        self.refuse(unread, words, "has an index that is not a whole number")
        return values

    def rest_of_line(self, word: int) -> bytes:
        end = self.ends.item(word)
        return self.text[end : self.text.index(b"\n", end)]

    def refuse(self, faulty: NDArray[np.bool_], words: Offsets, fault: str) -> None:
        """Raises for the first of `words` that is `faulty`, if any is."""
        if faulty.any():
            raise self.refusal(int(words[faulty.argmax()]), fault)

    def refusal(self, word: int, fault: str) -> MeshCueError:
        start = self.starts.item(word)
        line = self.text[self.text.rfind(b"\n", 0, start) + 1 : self.text.index(b"\n", start)]
        return malformed(f"The line {line.strip()[:_QUOTED_BYTES].decode(errors='replace')!r} {fault}.")


def read_numbers(blocks: Iterable[bytes]) -> tuple[NDArray[np.float64], Offsets]:
    """Every word of a text that holds only numbers, and how many are on each line that is not blank."""
    values, counts = [np.empty(0)], [np.empty(0, np.intp)]
    for block in blocks:
        words = Words(block)
        chosen = ranges(*words.lines)
        numbers = words.floats(chosen)
        # NaN spelt out is a number here: scanners write it for normals and for points that no face uses.
        unread = chosen[np.isnan(numbers)]
        spelt = (words.text[words.starts[word] : words.ends[word]].lower() for word in unread.tolist())
        faulty = np.fromiter((b"nan" not in word and b".#" not in word for word in spelt), bool, len(unread))
        words.refuse(faulty, unread, "holds something that is not a number")
        values.append(numbers)
        counts.append(words.lines[1])
    return np.concatenate(values), np.concatenate(counts)
