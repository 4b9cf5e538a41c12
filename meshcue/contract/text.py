"""Text model files as one kind of bytes, whatever editor or system saved them."""

import codecs


def as_utf8(data: bytes) -> bytes:
    """`data` without its byte-order mark, and with every line ending in a line feed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    return with_line_feeds(data.removeprefix(codecs.BOM_UTF8))


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
