"""Geomview's OFF, with the variants that its keyword announces: [ST][C][N][4][n]OFF, as text or BINARY."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.text import text_blocks
from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.records import Property, read_records
from models3d.geometry.formats.surface import Surface, as_colors, build, checked_indices, without_short_faces
from models3d.geometry.formats.words import ranges, read_numbers
from models3d.geometry.refusals import check_triangles, malformed
from models3d.geometry.scene import Colors, Points, Scene
from models3d.geometry.source import Source

# The keyword is optional, and some collections run the counts on to it without a space.
_KEYWORD = re.compile(rb"(?i)\s*+(?:#[^\n]*+\s*+)*+(?:((?:ST)?C?(?-i:N)?C?)(4?)((?-i:n)?)OFF([ \t]+BINARY)?)?")


@dataclass(frozen=True)
class _Variant:
    uvs: bool
    colors: bool
    normals: bool
    homogeneous: bool
    states_dimension: bool


@dataclass(frozen=True, eq=False)
class _Tables:
    vertex_rows: Points
    corners: NDArray[Any]
    sizes: Offsets
    channels: Points
    """What follows each face's corners, for every face in turn."""
    channel_counts: Offsets


def read(source: Source) -> Scene:
    blocks = text_blocks(source.path)
    first = next(blocks, b"\n")
    keyword = _KEYWORD.match(first)
    assert keyword, "every part of the pattern is optional"
    letters = (keyword[1] or b"").upper()
    variant = _Variant(b"ST" in letters, b"C" in letters, b"N" in letters, bool(keyword[2]), bool(keyword[3]))
    if keyword[4]:
        tables = _read_binary(source.path, variant)
    else:
        tables = _read_text(*read_numbers(chain([first[keyword.end() :] + b"\n"], blocks)), variant)

    rows = tables.vertex_rows
    if rows.shape[1] < 3 + variant.homogeneous:
        raise malformed("A vertex has too few coordinates.")
    with np.errstate(all="ignore"):
        vertices = rows[:, :3] / rows[:, 3:4] if variant.homogeneous else rows[:, :3]
    rest, normals, uvs = rows[:, 3 + variant.homogeneous :], None, None
    if variant.normals and rest.shape[1] >= 3:
        normals, rest = rest[:, :3], rest[:, 3:]
    if variant.uvs and rest.shape[1] >= 2:
        uvs, rest = rest[:, -2:], rest[:, :-2]
    surface = Surface(
        vertices,
        checked_indices(tables.corners, len(vertices)),
        tables.sizes,
        # Exporters add colours without the C.
        vertex_colors=as_colors(rest)
        if rest.shape[1] in (3, 4) and (variant.colors or rest.min(initial=0) >= 0)
        else None,
        normals=normals,
        uvs=uvs,
        face_colors=_face_colors(tables.channels, tables.channel_counts),
    )
    surface, notices = without_short_faces(surface)
    return Scene(*build(surface, [""]), notices=notices)


def _counts(header: NDArray[Any], variant: _Variant, room: int) -> tuple[int, int]:
    """How many vertices and faces there are, of which the file has `room` for at most so many."""
    counts = header[variant.states_dimension :][:2]
    if len(counts) < 2 or not (np.isfinite(counts) & (counts >= 0) & (counts == np.floor(counts))).all():
        raise malformed("It is cut off or not an OFF file: the numbers of vertices and faces are missing.")
    if variant.states_dimension and header[0] != 3:
        raise malformed(f"Its points have {header[0]:g} dimensions; a model has three.")
    vertex_count, face_count = map(int, counts)
    if vertex_count + face_count > room:
        raise malformed(
            f"It is cut off: it declares {vertex_count:,} vertices and {face_count:,} faces and holds fewer."
        )
    check_triangles(face_count)
    return vertex_count, face_count


def _read_text(numbers: Points, line_sizes: Offsets, variant: _Variant) -> _Tables:
    starts = np.concatenate(([0], np.cumsum(line_sizes)))
    header_lines = min(int(np.searchsorted(starts, 2 + variant.states_dimension)), len(line_sizes))
    room = len(line_sizes) - header_lines
    vertex_count, face_count = _counts(numbers[: starts[header_lines]], variant, room)
    if vertex_count + face_count < room - _edge_lines(line_sizes[header_lines + vertex_count + face_count :]):
        raise malformed(f"It holds more lines than the {vertex_count:,} vertices and {face_count:,} faces it declares.")

    vertex_lines = slice(header_lines, header_lines + vertex_count)
    width = int(line_sizes[vertex_lines].min()) if vertex_count else 4
    rows = numbers[ranges(starts[vertex_lines], np.full(vertex_count, width))].reshape(-1, width)
    face_lines = slice(vertex_lines.stop, vertex_lines.stop + face_count)
    firsts, available = starts[face_lines], line_sizes[face_lines] - 1
    declared = numbers[firsts]
    if not ((declared >= 0) & (declared <= available) & (declared == np.floor(declared))).all():
        raise malformed("It is cut off or damaged: a face lists fewer vertices than it declares.")
    sizes = declared.astype(np.intp)
    channels = numbers[ranges(firsts + 1 + sizes, available - sizes)]
    return _Tables(rows, numbers[ranges(firsts + 1, sizes)], sizes, channels, available - sizes)


def _edge_lines(line_sizes: Offsets) -> int:
    """Some writers list the edges after the faces."""
    return int(np.count_nonzero(line_sizes == 2))


def _read_binary(path: Path, variant: _Variant) -> _Tables:
    data = np.fromfile(path, np.uint8)
    keyword_line = re.search(rb"(?i)OFF[ \t]+BINARY[^\n]*\n", data[: 1 << 16].tobytes())
    if keyword_line is None:
        raise malformed("It is a binary OFF file that was saved again as text.")
    integer, real = np.dtype(">i4"), np.dtype(">f4")
    header, offset = read_records(
        data, keyword_line.end(), 3 + variant.states_dimension, [Property("", integer)], "header"
    )
    vertex_count, face_count = _counts(header[""].values, variant, len(data))
    width = 3 + variant.homogeneous + 3 * variant.normals + 4 * variant.colors + 2 * variant.uvs
    points, offset = read_records(data, offset, vertex_count * width, [Property("", real)], "coordinate")
    lists = [Property("corners", integer, integer), Property("color", real, integer)]
    corners, color = read_records(data, offset, face_count, lists, "face")[0].values()
    assert corners.sizes is not None
    assert color.sizes is not None
    rows = points[""].values.astype(np.float32).reshape(-1, width)
    return _Tables(rows, corners.values, corners.sizes, color.values, color.sizes)


def _face_colors(channels: Points, counts: Offsets) -> Colors | None:
    """Three or four numbers are a colour. One is a place in a colour map, which the file does not hold."""
    if not (counts >= 3).any():
        return None
    colors = np.zeros((len(counts), 4), np.uint8)
    starts = np.cumsum(counts) - counts
    for width, chosen in ((3, counts == 3), (4, counts >= 4)):
        colors[chosen] = as_colors(channels[starts[chosen, None] + np.arange(width)])
    return colors
