"""A PLY file as the tables that its header declares, whatever they mean."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from meshcue.contract.files.text import as_utf8, text_blocks
from models3d.geometry.formats.records import Column, Property, read_records
from models3d.geometry.formats.surface import without_faces
from models3d.geometry.formats.words import read_numbers
from models3d.geometry.refusals import check_triangles, malformed

_HEADER_BYTES = 1 << 20
_HEADER_END = re.compile(rb"(?i)(?<![^\r\n])[ \t]*end_header[ \t]*(\r\n|\n|\r|\Z)")
_BYTE_ORDERS = {"ascii": "<", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "int8": "i1",
    "uint8": "u1",
    "int16": "i2",
    "uint16": "u2",
    "int32": "i4",
    "uint32": "u4",
    "float": "f4",
    "double": "f8",
    "float32": "f4",
    "float64": "f8",
    "int64": "q",
    "uint64": "Q",
}
_TEXT_NUMBER = np.dtype("<f8")


@dataclass(frozen=True)
class Element:
    count: int
    properties: list[Property] = field(default_factory=list)
    """With their declared types. An ASCII file's columns are all float64."""
    columns: dict[str, Column] = field(default_factory=dict)


def read_elements(path: Path) -> tuple[bytes, dict[str, Element], int]:
    """The header's text, the elements by name in lower case, and how many bytes of something else follow them."""
    with path.open("rb") as file:
        head = file.read(_HEADER_BYTES)
    text = as_utf8(head).lstrip()
    if text[:3].lower() != b"ply":
        raise malformed("It is not a PLY file: it does not start with `ply`.")
    header_end = _HEADER_END.search(text)
    if header_end is None:
        raise malformed("It is cut off: its header has no `end_header`.")
    header = text[: header_end.start()]
    encoding, elements = _parse_header(header.decode(errors="replace").lower())
    counts = Counter({name: element.count for name, element in elements.items()})
    face_count = counts["face"]
    if not face_count and not counts["tristrips"]:
        # From the header, since a scanner's cloud can take long to read.
        raise without_faces(counts["vertex"], line=counts["edge"])
    if face_count <= path.stat().st_size:
        check_triangles(face_count)

    if encoding == "ascii":
        # As one run of numbers, the text has the layout of a binary file whose every type is a double.
        data, offset = read_numbers(_after_header(path))[0].view(np.uint8), 0
    else:
        data, offset = np.fromfile(path, np.uint8), _binary_start(head)
    for name, element in elements.items():
        properties = element.properties
        if encoding == "ascii":
            properties = [Property(entry.name, _TEXT_NUMBER, entry.counter and _TEXT_NUMBER) for entry in properties]
        columns, offset = read_records(data, offset, element.count, properties, name[:40])
        element.columns.update(columns)
    if encoding == "ascii" and offset < len(data):
        raise malformed("It holds more numbers than its header declares, so its counts or properties are wrong.")
    return header, elements, len(data[offset:].tobytes().rstrip(b"\0\r\n\x1a "))


def _parse_header(header: str) -> tuple[str, dict[str, Element]]:
    encoding = ""
    elements: dict[str, Element] = {}
    properties: list[Property] = []

    def typed(name: str) -> np.dtype[Any]:
        return np.dtype(_BYTE_ORDERS[encoding] + _TYPES[name])

    for line in header.split("\n"):
        match line.split():
            case ["format", name, *_] if name in _BYTE_ORDERS:
                encoding = name
            case ["element", name, count] if re.fullmatch(r"[0-9]{1,18}", count) and name not in elements:
                properties = elements.setdefault(name, Element(int(count))).properties
            case ["property", "list", counter, item, name, *_] if encoding and counter in _TYPES and item in _TYPES:
                properties.append(Property(name, typed(item), typed(counter)))
            case ["property", item, name, *_] if encoding and item in _TYPES:
                properties.append(Property(name, typed(item)))
            case ["format" | "element" | "property", *_]:
                raise malformed(f"The header line {line.strip()[:80]!r} is not valid PLY.")
    if not encoding:
        raise malformed("Its header has no `format` line.")
    return encoding, elements


def _after_header(path: Path) -> Iterator[bytes]:
    blocks = text_blocks(path)
    for block in blocks:
        if header_end := _HEADER_END.search(block):
            yield block[header_end.end() :] or b"\n"
            yield from blocks


def _binary_start(head: bytes) -> int:
    header_end = _HEADER_END.search(head)
    if header_end is None:
        raise malformed("It is a binary PLY file that was saved again as text.")
    # Where lines end in a bare carriage return, a line feed after the last is the first byte of the data.
    bare_returns = b"\n" not in head[: header_end.start()]
    return header_end.end() - (bare_returns and header_end[1] == b"\r\n")
