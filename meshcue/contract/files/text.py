"""Text model files as one kind of bytes, whatever editor or system saved them."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
LONGEST_LINE = 32 << 20

_BLOCK_BYTES = 1 << 19
_COMMENT = re.compile(rb"\s#(?:\s|$)")
# A backslash before another statement ends a folder's name in a comment; it continues nothing.
_CONTINUATION = re.compile(rb"\\[ \t]*\n(?!\Z|[ \t]*(?:v[tn]?|[fgo]|usemtl|mtllib|newmtl)\s)")


def as_utf8(data: bytes) -> bytes:
    """`data` without its byte-order mark, and with every line ending in a line feed."""
    if data.startswith(UTF16_MARKS):
        data = data.decode("utf-16", errors="replace").encode()
    return _with_line_feeds(data.removeprefix(codecs.BOM_UTF8))


def text_blocks(path: Path) -> Iterator[bytes]:
    """The file as `as_utf8` gives it, in pieces that end in a line feed unless a line is past LONGEST_LINE."""
    pending = b""
    for chunk in _utf8_chunks(path):
        pending += chunk
        # A carriage return at the very end may be half of a pair.
        cut = max(pending.rfind(b"\n"), pending.rfind(b"\r", 0, -1)) + 1
        if len(pending) > LONGEST_LINE:
            cut = cut or len(pending)
        elif pending[max(cut - 16, 0) : cut].rstrip().endswith(b"\\"):
            cut = _end_of_last_statement(pending, cut)
        if cut:
            yield _with_line_feeds(pending[:cut])
            pending = pending[cut:]
    if pending:
        yield _with_line_feeds(pending + b"\n")


def with_continuations_joined(text: bytes) -> bytes:
    """OBJ and MTL continue a line that ends in a backslash."""
    return _CONTINUATION.sub(b" ", text) if b"\\" in text else text


def without_comment(argument: bytes) -> bytes:
    """What follows a statement's keyword. A `#` starts a comment only on its own: `Material #25` is a name."""
    return (_COMMENT.split(argument, maxsplit=1)[0] if b"#" in argument else argument).strip()


def as_name(argument: bytes) -> str:
    return without_comment(argument).decode(errors="replace")


def _end_of_last_statement(text: bytes, end: int) -> int:
    for line in reversed(text[:end].splitlines(keepends=True)):
        if not line.rstrip().endswith(b"\\"):
            break
        end -= len(line)
    return end


def _utf8_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        mark = file.read(3)
        file.seek(3 if mark == codecs.BOM_UTF8 else 0)
        chunks = iter(lambda: file.read(_BLOCK_BYTES), b"")
        if mark.startswith(UTF16_MARKS):
            yield from (text.encode() for text in codecs.iterdecode(chunks, "utf-16", errors="replace"))
        else:
            yield from chunks


def _with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
