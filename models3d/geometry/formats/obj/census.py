"""Counting an OBJ's triangles without reading a number, so that a file past the limit is refused soon."""

from itertools import islice
from pathlib import Path

import numpy as np

from meshcue.contract import limits
from meshcue.contract.files.text import text_blocks, with_continuations_joined
from models3d.geometry.formats.words import Words, keyword
from models3d.geometry.refusals import check_triangles

# With its share of the vertices, a triangle of a large mesh takes more.
_LEAST_BYTES = 16
_SAMPLED_EVERY = 16
_SUSPECT = 0.9


def refuse_too_many(path: Path) -> None:
    """A sample decides whether all are counted, which spares the files that are clearly within the limit."""
    if path.stat().st_size < _LEAST_BYTES * limits.STORED_TRIANGLES:
        return
    estimate = _SAMPLED_EVERY * sum(map(_triangles_in, islice(text_blocks(path), 0, None, _SAMPLED_EVERY)))
    if estimate > _SUSPECT * limits.STORED_TRIANGLES:
        check_triangles(sum(map(_triangles_in, text_blocks(path))))


def _triangles_in(block: bytes) -> int:
    if b"f" not in block and b"F" not in block:
        return 0
    codes = np.frombuffer(block, np.uint8)
    # Where each line has one letter, its `f`, the count follows from the numbers of words and lines.
    lines = np.count_nonzero(codes == ord("\n"))
    if lines == np.count_nonzero(codes > ord("9")) == np.count_nonzero(codes == ord("f")) and b"#" not in block:
        inside = codes > ord(" ")
        return int(np.count_nonzero(inside[:-1] > inside[1:]) - 3 * lines)
    words = Words(with_continuations_joined(block))
    firsts, counts = words.lines
    return int(np.maximum(counts[words.keywords(firsts) == keyword(b"f")] - 3, 0).sum())
