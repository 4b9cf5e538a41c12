"""STL, binary and ASCII. Corners are welded by position; the stored normals are ignored, as slicers ignore them."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Material
from meshcue.contract.files.text import as_name, as_utf8, text_blocks
from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.surface import Indices, Surface, build, notices_of_trailing
from models3d.geometry.formats.words import Words, keyword
from models3d.geometry.refusals import check_parts, check_triangles, empty, malformed
from models3d.geometry.scene import Colors, Mesh, Part, Points, Scene
from models3d.geometry.source import Source
from models3d.geometry.weld import weld

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "V12"), ("corners", "V36"), ("attribute", "<u2")])
_FACETS_A_READ = 1 << 14
_NO_FACETS = "It holds no facets."


def read(source: Source) -> Scene:
    with source.path.open("rb") as file:
        head = file.read(1024)
    body_bytes = source.path.stat().st_size - _HEADER_BYTES
    count = int.from_bytes(head[80:_HEADER_BYTES], "little")
    if body_bytes != count * _FACET.itemsize and _is_text(as_utf8(head)):
        return _read_ascii(source.path)
    return _read_binary(source.path, head[:80], count, body_bytes)


def _is_text(head: bytes) -> bool:
    """Binary files start with `solid` too, but any count within the limits has a zero byte."""
    # Some text files have one as well: the end of the C string that named the solid.
    return b"\0" not in head or bool(re.search(rb"(?i)outer\s+loop\s+vertex\s", head))


def _read_binary(path: Path, header: bytes, count: int, body_bytes: int) -> Scene:
    if body_bytes < 0:
        raise malformed("It is cut off inside its header.")
    room, spare = divmod(body_bytes, _FACET.itemsize)
    if count > room:
        raise malformed(f"It is cut off, or not an STL file: it declares {count:,} facets and has room for {room:,}.")
    # A writer that streams cannot go back to fill in the count.
    if count == 0 and spare == 0:
        count = room
    if count == 0:
        raise empty(_NO_FACETS)
    check_triangles(count)

    corners, attributes = np.empty(count, "V36"), np.empty(count, np.uint16)
    with path.open("rb") as file:
        file.seek(_HEADER_BYTES)
        for start in range(0, count, _FACETS_A_READ):
            facets = np.fromfile(file, _FACET, min(_FACETS_A_READ, count - start))
            corners[start : start + len(facets)] = facets["corners"]
            attributes[start : start + len(facets)] = facets["attribute"]
    points = corners.view("<f4").reshape(-1, 3)
    # NaN equals nothing, so a file full of it would take the weld's slowest way.
    if not np.isfinite([points.min(), points.max()]).all():
        raise malformed("It has a coordinate that is NaN or infinite.")
    vertices, triangles = weld(points)

    notices = notices_of_trailing(body_bytes - count * _FACET.itemsize if room > count else 0)
    colors, materials = _colors(header, attributes)
    mesh = Mesh(vertices, triangles.reshape(-1, 3), triangle_colors=colors)
    return Scene([mesh], [Part("", 0, material=0 if materials else None)], materials=materials, notices=notices)


def _colors(header: bytes, attributes: NDArray[np.uint16]) -> tuple[Colors | None, list[Material]]:
    """Five bits a channel. Materialise puts red lowest and clears the top bit; VisCAM puts blue lowest and sets it."""
    materialise = re.search(rb"(?s)COLOR=(...).", header)
    own = attributes < 0x8000 if materialise else attributes >= 0x8000
    # Unfilled words, or words of padding, would otherwise paint the whole model black or white.
    if not own.any() or (attributes[0] in (0, 0xFFFF) and (attributes == attributes[0]).all()):
        if not materialise or not materialise[1].strip(b"\0 "):
            return None, []
        red, green, blue = (channel / 255 for channel in materialise[1])
        return None, [Material(color=(red, green, blue, 1))]
    colors = np.zeros((len(attributes), 4), np.uint8)
    for channel, shift in enumerate((0, 5, 10) if materialise else (10, 5, 0)):
        colors[:, channel] = ((attributes >> shift & 31) * 255 + 15) // 31
    colors[:, 3] = 255
    colors[~own] = (*materialise[1], 255) if materialise else 0
    return colors, []


def _read_ascii(path: Path) -> Scene:
    points: list[Points] = []
    corners: list[Indices] = []
    loop_ends: list[Offsets] = []
    solids: list[tuple[int, str]] = []
    point_count = corner_count = loop_count = 0
    closed = False
    for block in text_blocks(path):
        words, chosen, keywords = _find_keywords(block)
        if (keywords == keyword(b"end")).any():
            words, chosen, keywords = _find_keywords(re.sub(rb"(?im)^[ \t]*end[ \t]+", b"end", block))
        names = _take_solid_names(words, chosen, keywords)
        vertices, loops = chosen[keywords == keyword(b"vertex")], chosen[keywords == keyword(b"endloop")]
        words.refuse(vertices + 3 >= len(words.starts), vertices, "is cut off")
        # Welding each block as it comes keeps a fraction of the corners in memory.
        distinct, indices = weld(words.coordinates(vertices + 1))
        points.append(distinct)
        corners.append(indices + point_count)
        loop_ends.append(np.searchsorted(vertices, loops) + corner_count)
        solids += [(loop_count + int(loops.searchsorted(word)), name) for word, name in names]
        point_count += len(distinct)
        corner_count += len(indices)
        loop_count += len(loops)
        marks = keywords[np.isin(keywords, [keyword(word) for word in (b"solid", b"vertex", b"endsolid")])]
        closed = marks[-1] == keyword(b"endsolid") if len(marks) else closed

    check_triangles(loop_count)
    if not solids and not corner_count:
        raise malformed("It is not an STL file: it has neither a binary header nor `solid` and `facet` lines.")
    if not closed:
        raise malformed("It is cut off: its last solid has no `endsolid`.")
    if not corner_count:
        raise empty(_NO_FACETS)
    sizes = np.diff(np.concatenate(loop_ends), prepend=0).astype(np.intp)
    if sizes.sum() != corner_count or sizes.min() < 3:
        raise malformed("A facet has fewer than three vertices, or no `endloop`.")
    positions, merged = weld(np.concatenate(points))
    del points
    # Of solids that start at the same facet, only the last holds any.
    named = {0: ""} | {start: name for start, name in solids if start < loop_count}
    check_parts(len(named))
    parts = np.repeat(np.arange(len(named), dtype=np.int32), np.diff([*named, loop_count]))
    surface = Surface(positions, merged[np.concatenate(corners)], sizes, face_parts=parts)
    # A lone solid is named after its exporter more often than after itself, so the file's name serves better.
    return Scene(*build(surface, list(named.values()) if len(named) > 1 else [""]))


def _find_keywords(block: bytes) -> tuple[Words, Offsets, NDArray[np.uint64]]:
    """The words that could be `vertex`, `solid` or an `end`, and which each is."""
    words = Words(block)
    initials = words.codes.take(words.starts) | 0x20
    chosen = np.flatnonzero((initials == ord("v")) | (initials == ord("e")) | (initials == ord("s")))
    return words, chosen, words.keywords(chosen)


def _take_solid_names(words: Words, chosen: Offsets, keywords: NDArray[np.uint64]) -> list[tuple[int, str]]:
    """Each `solid` word with its name. Words of a name are struck from `keywords`, since they may spell one."""
    names = []
    for index in np.flatnonzero((keywords == keyword(b"solid")) | (keywords == keyword(b"endsolid"))).tolist():
        if not keywords[index]:
            continue
        word = int(chosen[index])
        name = re.split(rb"(?i)\sfacet\s+(?:normal|outer)\s", words.rest_of_line(word), maxsplit=1)[0]
        keywords[index + 1 : chosen.searchsorted(words.starts.searchsorted(words.ends[word] + len(name)))] = 0
        if keywords[index] == keyword(b"solid"):
            names.append((word, as_name(name)))
    return names
