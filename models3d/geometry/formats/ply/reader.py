"""What a PLY file's tables mean, under the names that exporters give their columns."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Material, Texture
from meshcue.contract.files.references import ply_texture_names
from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.ply.elements import Element, read_elements
from models3d.geometry.formats.surface import (
    ABSENT,
    Indices,
    Surface,
    as_colors,
    build,
    checked_indices,
    notices_of_trailing,
    without_short_faces,
)
from models3d.geometry.formats.words import ranges
from models3d.geometry.images import ImageCollector
from models3d.geometry.refusals import check_triangles, malformed
from models3d.geometry.scene import NO_MATERIAL, Colors, Points, Scene
from models3d.geometry.source import Source
from models3d.geometry.weld import weld

_COLOR_NAMES = ("red green blue alpha", "diffuse_red diffuse_green diffuse_blue diffuse_alpha", "r g b a")
_UV_NAMES = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_NOTHING = Element(0)


def read(source: Source) -> Scene:
    header, elements, trailing_bytes = read_elements(source.path)
    points, faces = elements.get("vertex", _NOTHING), elements.get("face", _NOTHING)
    vertices = _floats(points, "x y z") if points.count else np.empty((0, 3))
    if vertices is None:
        raise malformed("Its vertices have no x, y and z.")
    if faces.count or "tristrips" not in elements:
        corners, sizes = _index_lists(faces)
    else:
        corners = _strip_corners(*_index_lists(elements["tristrips"]))
        sizes = np.full(len(corners) // 3, 3)
    surface = Surface(
        vertices,
        checked_indices(corners, len(vertices)),
        sizes,
        vertex_colors=_colors(points),
        normals=_floats(points, "nx ny nz", "normal_x normal_y normal_z"),
        uvs=_floats(points, *_UV_NAMES),
        face_colors=_colors(faces),
    )
    surface = _with_corner_uvs(surface, faces)

    images = ImageCollector()
    materials = []
    for name in ply_texture_names(header) if surface.uvs is not None else ():
        image = images.add(name, source.sidecar(name))
        materials.append(None if image is None else Material(name=name, color_texture=Texture(image=image)))
    if any(materials):
        surface = replace(surface, face_materials=_face_materials(faces, len(sizes), materials))
    surface, notices = without_short_faces(surface, lines=elements.get("edge", _NOTHING).count)
    notices += notices_of_trailing(trailing_bytes)
    pictures, image_notices = images.finish()
    meshes, parts = build(surface, [""])
    return Scene(meshes, parts, [], list(filter(None, materials)), pictures, notices + image_notices)


def _scalars(element: Element, names: list[str]) -> NDArray[Any] | None:
    columns = [element.columns.get(name) for name in names]
    values = [column.values for column in columns if column and column.sizes is None]
    if len(values) < len(names):
        return None
    with np.errstate(invalid="ignore"):
        return np.stack(values, axis=1, dtype=np.result_type(*values, np.float32))


def _floats(element: Element, *spellings: str) -> Points | None:
    return next((found for names in spellings if (found := _scalars(element, names.split())) is not None), None)


def _colors(element: Element) -> Colors | None:
    for names in map(str.split, _COLOR_NAMES):
        channels = _floats(element, " ".join(names), " ".join(names[:3]))
        if channels is not None:
            declared = next(entry.item for entry in element.properties if entry.name == names[0])
            if declared.kind == "f":
                return as_colors(channels)
            return as_colors(channels, 65_535 if channels.max(initial=0) > 255 else 255)
    return None


def _index_lists(element: Element) -> tuple[NDArray[Any], Offsets]:
    if not element.count:
        return np.empty(0, np.int32), np.empty(0, np.intp)
    for name in ("vertex_indices", "vertex_index", "vertex_indexes", "vertices", "indices"):
        column = element.columns.get(name)
        if column and column.sizes is not None:
            return column.values, column.sizes
    raise malformed("Its faces have no `vertex_indices` list.")


def _strip_corners(indices: NDArray[Any], sizes: Offsets) -> NDArray[Any]:
    """A strip ends with its list or at -1. Triangles that repeat a vertex only join strips."""
    indices = np.insert(indices.astype(np.result_type(indices, np.int64)), np.cumsum(sizes) - sizes, -1)
    breaks = np.flatnonzero(indices == -1)
    counts = np.maximum(np.diff(breaks, append=len(indices)) - 3, 0)
    check_triangles(int(counts.sum()))
    firsts = ranges(breaks + 1, counts)
    odd = (firsts - np.repeat(breaks + 1, counts)) % 2
    a, b, c = indices[firsts + odd], indices[firsts + 1 - odd], indices[firsts + 2]
    corners: NDArray[Any] = np.stack((a, b, c), axis=1)[(a != b) & (b != c) & (a != c)].ravel()
    return corners


def _with_corner_uvs(surface: Surface, faces: Element) -> Surface:
    column = faces.columns.get("texcoord")
    if column is None or column.sizes is None or not faces.count:
        return surface
    mapped = column.sizes == 2 * surface.sizes
    with np.errstate(all="ignore"):
        written = np.nan_to_num(column.values[np.repeat(mapped, column.sizes)].astype(np.float32))
    if not len(written):
        return surface
    uvs, indices = weld(written.reshape(-1, 2))
    corner_uvs = np.full(len(surface.corners), ABSENT, np.int32)
    corner_uvs[np.repeat(mapped, surface.sizes)] = indices
    return replace(surface, uvs=uvs, corner_uvs=corner_uvs)


def _face_materials(faces: Element, count: int, materials: list[Material | None]) -> Indices:
    """By MeshLab's `texnumber`, which counts the header's textures."""
    present = np.array([material is not None for material in materials] + [False])
    indices = np.where(present, np.cumsum(present) - 1, NO_MATERIAL).astype(np.int32)
    written = _scalars(faces, ["texnumber"]) if faces.count else None
    numbers = np.zeros(count) if written is None else written[:, 0]
    return indices[np.where((numbers >= 0) & (numbers < len(materials)), numbers, -1).astype(np.intp)]
