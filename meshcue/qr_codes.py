"""A link as a QR code. Few runs draw one, so the library is imported only then."""

import io
import os
import sys
from contextlib import suppress
from typing import TextIO


def as_data_url(url: str) -> str:
    import segno

    return segno.make_qr(url, error="m").svg_data_uri(scale=5, light="white")


def show(url: str, terminal: TextIO) -> None:
    """Nothing, on a terminal whose encoding lacks the blocks."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    lines = drawn.getvalue().splitlines()
    # The blocks are the light modules, so white on black is set. Windows's old console is dark, and prints such codes.
    if sys.platform != "win32" or {"WT_SESSION", "TERM_PROGRAM"} & set(os.environ):
        lines = [f"\x1b[97;40m{line}\x1b[0m" for line in lines]
    with suppress(UnicodeEncodeError):
        "█▀▄".encode(terminal.encoding)
        print(*lines, sep="\n", file=terminal, flush=True)
