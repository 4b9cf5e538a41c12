"""The numeric statements of an OBJ file, gathered block by block."""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.surface import ABSENT, Indices, Surface, as_colors, checked_indices
from models3d.geometry.formats.words import Words, keyword, ranges
from models3d.geometry.scene import Colors, Points


class Geometry:
    def __init__(self) -> None:
        self.vertices, self.uvs, self.normals = _Table(), _Table(), _Table()
        self.face_count = 0
        self.short_faces = 0
        self._sizes: list[Offsets] = []
        self._corner_count = 0
        self._colors: list[tuple[Offsets, Points]] = []

    @property
    def triangle_count(self) -> int:
        return self._corner_count - 2 * self.face_count

    def add(self, words: Words, keywords: NDArray[np.uint64]) -> Offsets:
        """Takes in a block with the keyword of each of its lines, and says which of those lines are faces."""
        firsts, counts = words.lines
        vertex_lines, uv_lines, normal_lines, face_lines = (
            np.flatnonzero(keywords == keyword(word)) for word in (b"v", b"vt", b"vn", b"f")
        )
        if len(face_lines):
            face_lines = self._add_faces(words, face_lines, (vertex_lines, uv_lines, normal_lines))
        if len(vertex_lines):
            self._add_vertices(words, firsts[vertex_lines], counts[vertex_lines] - 1)
        for table, lines, width in ((self.uvs, uv_lines, 2), (self.normals, normal_lines, 3)):
            if len(lines):
                table.add_rows(_padded_rows(words, firsts[lines], counts[lines] - 1, width))
        return face_lines

    def surface(self, face_parts: Indices, face_materials: Indices | None) -> Surface:
        corners = checked_indices(self.vertices.take_indices(self._corner_count), self.vertices.count, base=1)
        uvs, corner_uvs = self._attribute(self.uvs, "texture coordinate")
        normals, corner_normals = self._attribute(self.normals, "normal")
        return Surface(
            self.vertices.take_rows(),
            corners,
            np.concatenate(self._sizes),
            vertex_colors=self._vertex_colors(),
            normals=normals,
            corner_normals=corner_normals,
            uvs=uvs,
            corner_uvs=corner_uvs,
            face_materials=face_materials,
            face_parts=face_parts,
        )

    def _add_vertices(self, words: Words, firsts: Offsets, counts: Offsets) -> None:
        words.refuse(counts < 3, firsts, "is cut off: a vertex needs three coordinates")
        colored = np.flatnonzero(counts >= 6)
        if len(colored):
            self._colors.append((colored + self.vertices.count, _padded_rows(words, firsts[colored] + 3, 3, 3)))
        self.vertices.add_rows(words.coordinates(firsts + 1))

    def _add_faces(self, words: Words, lines: Offsets, definitions: tuple[Offsets, Offsets, Offsets]) -> Offsets:
        firsts, counts = words.lines
        counts = counts[lines] - 1
        fields = ranges(firsts[lines] + 1, counts)
        written = words.integers(fields)
        # A field is its corner's position, texture coordinate or normal by the slashes before it.
        starts = words.starts.take(fields)
        follows_slash = words.codes.take(starts - 1) == ord("/")
        is_normal = follows_slash & (words.codes.take(starts - 2) == ord("/"))
        is_normal[1:] |= follows_slash[1:] & follows_slash[:-1]
        kinds = [~follows_slash, follows_slash & ~is_normal, is_normal]
        words.refuse(kinds[0] & (written == 0), fields, "has an index out of range: vertices count from 1")
        words.refuse(np.abs(written) >= 1 << 31, fields, "has an index out of range")

        corners_so_far = np.zeros(len(fields) + 1, np.intp)
        np.cumsum(kinds[0], out=corners_so_far[1:])
        sizes = np.diff(corners_so_far[np.cumsum(counts)], prepend=0)
        drawn = sizes >= 3
        for table, kind, defined in zip((self.vertices, self.uvs, self.normals), kinds, definitions, strict=True):
            chosen = np.flatnonzero(kind)
            if not len(chosen):
                continue
            own = written.take(chosen)
            indices = own - 1
            if own.min() < 0:
                counted = np.repeat(table.count + np.searchsorted(defined, lines), counts).take(chosen)
                indices = np.where(own < 0, counted + own, indices)
                if table is self.vertices or table.count + len(defined):
                    words.refuse((own < 0) & (indices < 0), fields[chosen], "has an index out of range")
            by_corner = np.full(corners_so_far[-1] + 1, ABSENT, np.int32)
            by_corner[corners_so_far[1:].take(chosen)] = indices
            table.add_indices(self._corner_count, by_corner[1:] if drawn.all() else by_corner[1:][drawn.repeat(sizes)])

        self.short_faces += int(np.count_nonzero(~drawn))
        sizes = sizes[drawn]
        self._sizes.append(sizes)
        self._corner_count += int(sizes.sum())
        self.face_count += len(sizes)
        return lines[drawn]

    def _attribute(self, table: "_Table", what: str) -> tuple[Points | None, Indices | None]:
        # Exporters write v/vt/vn faces for meshes that have no vt or vn at all.
        if not table.count or not table.is_used:
            return None, None
        indices = table.take_indices(self._corner_count)
        checked_indices(np.array([max(indices.max(), 0)]), table.count, what, base=1)
        return table.take_rows(), np.maximum(indices, ABSENT, out=indices)

    def _vertex_colors(self) -> Colors | None:
        if not self._colors:
            return None
        colors = np.full((self.vertices.count, 4), 255, np.uint8)
        rows, channels = (np.concatenate(pieces) for pieces in zip(*self._colors, strict=True))
        colors[rows] = as_colors(channels)
        return colors


class _Table:
    """One kind of vertex data, and the corners' indices into it. Taking either frees its pieces."""

    def __init__(self) -> None:
        self.count = 0
        self._rows: list[Points] = []
        self._indices: list[tuple[int, Indices]] = []

    @property
    def is_used(self) -> bool:
        return bool(self._indices)

    def add_rows(self, rows: Points) -> None:
        self._rows.append(rows)
        self.count += len(rows)

    def add_indices(self, first_corner: int, indices: Indices) -> None:
        self._indices.append((first_corner, indices))

    def take_rows(self) -> Points:
        rows, self._rows = self._rows, []
        return np.concatenate(rows)

    def take_indices(self, corner_count: int) -> Indices:
        joined = np.full(corner_count, ABSENT, np.int32)
        while self._indices:
            first, indices = self._indices.pop()
            joined[first : first + len(indices)] = indices
        return joined


def _padded_rows(words: Words, firsts: Offsets, counts: Offsets | int, width: int) -> Points:
    """The `width` numbers after each of `firsts`, with zeros where its line has fewer."""
    chosen = ranges(firsts + 1, np.full(len(firsts), width)).clip(max=len(words.starts) - 1)
    with np.errstate(over="ignore"):
        rows = words.floats(chosen).astype(np.float32).reshape(-1, width)
    if np.min(counts) < width:
        rows[np.arange(width) >= np.reshape(counts, (-1, 1))] = 0
    return rows
