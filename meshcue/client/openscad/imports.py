"""Imported files that hold no shape. OpenSCAD leaves them out of the model without a word."""

from pathlib import Path

from meshcue.contract.files.text import as_utf8

_ZIP = b"PK\x03\x04"
_STL_HEAD, _STL_TRIANGLE = 84, 50
# What a text file of each kind cannot do without, in lower case. OpenSCAD itself reports a 3MF that it cannot read.
_WORDS = {".stl": b"vertex", ".off": b"off", ".amf": b"<vertex", ".svg": b"svg", ".dxf": b"entities"}


def holds_no_shape(path: Path) -> bool:
    """As an empty file, a download that was cut off, a sign-in page or a Git LFS pointer does."""
    suffix = path.suffix.lower()
    if suffix not in _WORDS or not path.is_file():
        return False
    data = path.read_bytes()
    if suffix == ".stl":
        # OpenSCAD takes a file of any other length for text.
        count = int.from_bytes(data[_STL_HEAD - 4 : _STL_HEAD], "little")
        if count and len(data) == _STL_HEAD + _STL_TRIANGLE * count:
            return False
    return not (suffix == ".amf" and data.startswith(_ZIP)) and _WORDS[suffix] not in as_utf8(data).lower()
