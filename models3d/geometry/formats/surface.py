"""From a file's indexed polygons to meshes: the last step of the STL, OBJ, PLY and OFF readers."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import MeshCueError
from meshcue.contract.notices import Notice
from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.polygons import triangulate
from models3d.geometry.refusals import MESH_THE_POINTS, check_triangles, empty, malformed
from models3d.geometry.scene import NO_MATERIAL, Colors, Mesh, Part, Points
from models3d.geometry.weld import weld

Indices = NDArray[np.int32]

ABSENT = -1
"""In place of an index, for a corner that has no normal or texture coordinate."""


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: Points
    corners: Indices
    """The vertices of every face in turn."""
    sizes: Offsets
    """How many corners each face has: 3 or more."""
    vertex_colors: Colors | None = None
    normals: Points | None = None
    corner_normals: Indices | None = None
    """None where `normals` has one row a vertex."""
    uvs: Points | None = None
    """With (0, 0) at the image's bottom left."""
    corner_uvs: Indices | None = None
    face_colors: Colors | None = None
    face_materials: Indices | None = None
    face_parts: Indices | None = None
    """Numbered from 0, with no number unused."""


def checked_indices(indices: NDArray[Any], count: int, what: str = "vertex", base: int = 0) -> Indices:
    """`indices` into `count` things. `base` is what the file calls the first of them."""
    if indices.dtype.kind == "f" and not (indices == np.floor(indices)).all():
        raise malformed(f"A face has a {what} index that is not a whole number.")
    for index in (indices.min(), indices.max()) if len(indices) else ():
        if not 0 <= index < count:
            raise malformed(
                f"An index is out of range: a face uses {what} {index + base:.0f}, and there are {count:,}."
            )
    return indices.astype(np.int32, copy=False)


def as_colors(channels: NDArray[Any], full: float | None = None) -> Colors:
    """(n, 3 or 4) channels that reach `full`; by default 1, or 255 if any is well past 1."""
    channels = np.where(np.isfinite(channels), channels, 0).clip(0, 65_535).astype(np.float32)
    colors = np.full((len(channels), 4), 255, np.uint8)
    for chosen in (slice(0, 3), slice(3, channels.shape[1])):
        highest = channels[:, chosen].max(initial=0)
        # An alpha of zero throughout is a channel that the exporter never filled in.
        if highest or chosen.start == 0:
            scale = 255 / (full or (255 if highest >= 2 else 1))
            colors[:, chosen] = np.rint(channels[:, chosen] * scale).clip(0, 255)
    return colors


def notices_of_undrawn(faces: int, vertices: int, **others: int) -> list[Notice]:
    """What to say of the things that are not faces, counted by kind. Raises where there is nothing else."""
    if not faces:
        raise without_faces(vertices, **others)
    held = _counted(others)
    return [Notice(code="POINTS_OR_LINES", message=f"Only surfaces are shown; left out: {held}.")] if held else []


def without_faces(vertices: int, **others: int) -> MeshCueError:
    if any(count for kind, count in others.items() if kind != "point"):
        return empty(f"It has no faces, only {_counted(others)}.")
    if points := others.get("point") or vertices:
        cause = f"It is a point cloud: it has no faces, only {_counted({'point': points})}."
        return empty(cause, f"{MESH_THE_POINTS}, then publish that. If it should have faces, download it again.")
    return empty("It has no faces and no points.")


def _counted(kinds: dict[str, int]) -> str:
    return " and ".join(
        f"{count:,} {kind.replace('_', '-')}{'s' * (count > 1)}" for kind, count in kinds.items() if count
    )


def notices_of_trailing(byte_count: int) -> list[Notice]:
    message = f"The last {byte_count:,} bytes are not read: they follow all the faces that the file declares."
    return [Notice(code="TRAILING_BYTES", message=message)] if byte_count else []


def without_short_faces(surface: Surface, lines: int = 0) -> tuple[Surface, list[Notice]]:
    """For PLY and OFF, where a face of one corner is a point and one of two is a line."""
    kept = surface.sizes >= 3
    points = int(np.count_nonzero(surface.sizes == 1))
    lines += int(np.count_nonzero(surface.sizes == 2))
    notices = notices_of_undrawn(int(kept.sum()), len(surface.vertices), point=points, line=lines)
    if kept.all():
        return surface, notices
    kept_corners = np.repeat(kept, surface.sizes)
    return replace(
        surface,
        corners=surface.corners[kept_corners],
        sizes=surface.sizes[kept],
        corner_uvs=_rows(surface.corner_uvs, kept_corners),
        face_colors=_rows(surface.face_colors, kept),
        face_materials=_rows(surface.face_materials, kept),
    ), notices


def build(surface: Surface, names: list[str], groups: list[int | None] | None = None) -> tuple[list[Mesh], list[Part]]:
    """A mesh and a part for each of `names`, holding only the vertices that its faces use."""
    count = len(surface.corners) - 2 * len(surface.sizes)
    check_triangles(count)
    order, faces = _triangle_order(surface)
    parts = _rows(surface.face_parts, faces) if len(names) > 1 else None
    triangle_bounds = np.array([0, count]) if parts is None else np.searchsorted(parts, range(len(names) + 1))
    used, triangles = _distinct_corners(surface, order, 3 * triangle_bounds)
    vertex_starts = np.minimum.reduceat(triangles.ravel(), 3 * triangle_bounds[:-1])
    if parts is not None:
        triangles -= vertex_starts.take(parts)[:, None]

    vertices = surface.vertices.take(used[0], axis=0)
    vertex_colors = _rows(surface.vertex_colors, used[0])
    normals, has_normals = _unit_normals(surface.normals, used[1], vertex_starts)
    uvs, has_uvs = _top_left_uvs(surface.uvs, used[2], vertex_starts)
    triangle_colors = _rows(surface.face_colors, faces)
    materials = _rows(surface.face_materials, faces)
    lowest = highest = [NO_MATERIAL] * len(names)
    if materials is not None:
        lowest, highest = (pick.reduceat(materials, triangle_bounds[:-1]).tolist() for pick in (np.minimum, np.maximum))

    meshes, placed, identity = [], [], np.eye(4)
    spans = zip(pairwise([*vertex_starts.tolist(), len(vertices)]), pairwise(triangle_bounds.tolist()), strict=True)
    for index, (vertex_span, triangle_span) in enumerate(spans):
        own_vertices, own_triangles = slice(*vertex_span), slice(*triangle_span)
        mixed = lowest[index] != highest[index]
        mesh = Mesh(
            vertices[own_vertices],
            triangles[own_triangles],
            normals=_rows(normals, own_vertices) if has_normals[index] else None,
            uvs=_rows(uvs, own_vertices) if has_uvs[index] else None,
            vertex_colors=_rows(vertex_colors, own_vertices),
            triangle_colors=_rows(triangle_colors, own_triangles),
            triangle_materials=_rows(materials, own_triangles) if mixed else None,
        )
        material = None if mixed or lowest[index] == NO_MATERIAL else lowest[index]
        meshes.append(mesh)
        placed.append(Part(names[index], index, identity, groups[index] if groups else None, material))
    return meshes, placed


def _rows(array: NDArray[Any] | None, chosen: NDArray[Any] | slice) -> NDArray[Any] | None:
    return None if array is None else array[chosen]


def _triangle_order(surface: Surface) -> tuple[Indices | slice, Indices | slice]:
    """Which corner each triangle's corners are, and which face each triangle is from, sorted by part."""
    parts = surface.face_parts
    scattered = parts is not None and bool((parts[1:] < parts[:-1]).any())
    if len(surface.corners) == 3 * len(surface.sizes) and not scattered:
        return slice(None), slice(None)
    triangles = triangulate(surface.vertices, surface.corners, surface.sizes)
    faces = np.repeat(np.arange(len(surface.sizes), dtype=np.int32), surface.sizes - 2)
    if parts is not None and scattered:
        by_part = np.argsort(parts[faces], kind="stable")
        triangles, faces = triangles.take(by_part, axis=0), faces[by_part]
    return triangles.ravel(), faces


def _distinct_corners(surface: Surface, order: Indices | slice, bounds: Offsets) -> tuple[list[Indices], Indices]:
    """The position, normal and texture indices of each mesh vertex, and the triangles over those vertices.

    `bounds` divides the ordered corners into parts. Each part gets a run of vertices to itself.
    """
    columns = [surface.corners[order]]
    sources = [0]
    for indices in (surface.corner_normals, surface.corner_uvs):
        if indices is None or np.array_equal(indices, surface.corners):
            sources.append(0)
        else:
            sources.append(len(columns))
            columns.append(indices[order])
    # Most exporters write each part's vertices apart from the others' already.
    lowest, highest = (pick.reduceat(columns[0], bounds[:-1]) for pick in (np.minimum, np.maximum))
    if (lowest[1:] <= highest[:-1]).any():
        columns.append(np.repeat(np.arange(len(lowest), dtype=np.int32), np.diff(bounds)))
    if len(columns) > 1:
        keys = np.stack(columns, axis=1)
        del columns
        distinct, corners = weld(keys)
        return [distinct[:, source] for source in sources], corners.reshape(-1, 3)
    corners = columns[0]
    is_used = np.zeros(len(surface.vertices), bool)
    is_used[corners] = True
    if not is_used.all():
        corners = (np.cumsum(is_used, dtype=np.int32) - 1)[corners]
    return [np.flatnonzero(is_used).astype(np.int32)] * 3, np.require(corners, np.int32, ["C", "A", "W"]).reshape(-1, 3)


def _unit_normals(normals: Points | None, used: Indices, starts: Indices) -> tuple[Points | None, list[bool]]:
    """One a vertex, and whether each part has a usable one throughout."""
    if normals is None:
        return None, [False] * len(starts)
    with np.errstate(all="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))
        units = (normals / lengths[:, None]).astype(np.float32)
    usable = (np.isfinite(lengths) & (lengths > 0))[used] & (used != ABSENT)
    return units.take(used, axis=0), np.logical_and.reduceat(usable, starts).tolist()


def _top_left_uvs(uvs: Points | None, used: Indices, starts: Indices) -> tuple[Points | None, list[bool]]:
    """One a vertex, and whether each part has any."""
    if uvs is None:
        return None, [False] * len(starts)
    with np.errstate(all="ignore"):
        flipped = np.nan_to_num(uvs.astype(np.float32), posinf=0, neginf=0).take(used, axis=0)
    flipped[used == ABSENT] = 0
    flipped[:, 1] = 1 - flipped[:, 1]
    return flipped, np.logical_or.reduceat(used != ABSENT, starts).tolist()
