"""From an object's rows to a mesh with its colours."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.batches import compact
from models3d.geometry.formats.threemf.document import Document, Object
from models3d.geometry.formats.threemf.library import Library
from models3d.geometry.formats.threemf.paint import UNPAINTED
from models3d.geometry.formats.threemf.properties import COLOR_ONLY, Properties
from models3d.geometry.formats.threemf.rows import UNSET
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import NO_MATERIAL, Mesh
from models3d.geometry.splitting import split_vertices, with_vertices


def bare_mesh(document: Document, owner: Object, span: range) -> tuple[Mesh, NDArray[np.int32] | None]:
    """The object's triangles in `span`, and their extras."""
    rows = slice(owner.triangle_start + span.start, owner.triangle_start + span.stop)
    mesh = Mesh(document.vertices[owner.vertex_start : owner.vertex_end], document.triangles[rows])
    if (highest := mesh.triangles.max()) >= len(mesh.vertices):
        cause = f"a triangle of object {owner.id} uses vertex {highest}, and there are {len(mesh.vertices):,}"
        raise malformed(f"An index is out of range: {cause}.")
    if len(span) < owner.triangle_end - owner.triangle_start:
        mesh = with_vertices(mesh, *compact(mesh.triangles, len(mesh.vertices)))
    return mesh, None if document.extras is None else document.extras[rows]


def with_paint(mesh: Mesh, extras: NDArray[np.int32] | None, filament_material: Callable[[int], int]) -> Mesh:
    if extras is None or not is_painted(extras):
        return mesh
    materials = _mapped(extras[:, -1], lambda filament: filament_material(filament) if filament > 0 else NO_MATERIAL)
    return replace(mesh, triangle_materials=materials)


def is_painted(extras: NDArray[np.int32]) -> bool:
    return bool(extras[:, -1].max() > UNPAINTED)


def with_properties(
    mesh: Mesh, extras: NDArray[np.int32] | None, owner: Object, properties: Properties, library: Library
) -> tuple[Mesh, int | None]:
    """The mesh, and the material of its part where one serves for all of it."""
    rows = _corner_rows(extras, owner, properties)
    first = int(rows[0, 0])
    if not properties.textured[first] and (rows == first).all():
        source = int(properties.sources[first])
        color = (*properties.colors[first, :3].tolist(), 255)
        material = library.plain(color) if source == COLOR_ONLY else properties.material(source)
        return mesh, None if material == NO_MATERIAL else material
    rows = np.broadcast_to(rows, mesh.triangles.shape)
    sources = properties.sources[rows[:, 0]]
    colored, textured = sources == COLOR_ONLY, properties.textured[rows[:, 0]]
    packed = properties.colors.view(np.uint32)[:, 0][rows[colored]]
    graded = bool((packed != packed[:, :1]).any())
    if colored.any() and not graded:
        colors = properties.colors[rows[:, 0]]
        colors[:, 3] = 255 * colored
        mesh, sources = replace(mesh, triangle_colors=colors), np.where(colored, 0, sources)
    if graded or textured.any():
        labels = np.where((textured | colored & graded)[:, None], rows, 0)
        triangles, vertices, vertex_rows = split_vertices(mesh.triangles, labels, len(mesh.vertices))
        mesh = with_vertices(mesh, vertices, triangles)
        if graded:
            # A colour's alpha only matters between layers; the surface itself is opaque.
            mesh = replace(mesh, vertex_colors=properties.colors[vertex_rows] | np.array([0, 0, 0, 255], np.uint8))
        if textured.any():
            mesh = replace(mesh, uvs=properties.uvs[vertex_rows])
    materials = _mapped(sources, properties.material)
    if (materials == materials[0]).all():
        return mesh, None if materials[0] == NO_MATERIAL else int(materials[0])
    return replace(mesh, triangle_materials=materials), None


def _corner_rows(extras: NDArray[np.int32] | None, owner: Object, properties: Properties) -> NDArray[np.int32]:
    """(m, 3), or (1, 1) where only the object names a property."""
    if extras is None:
        return properties.rows(np.array([owner.property_group], np.int32), np.array([[owner.property_index]], np.int32))
    own = extras[:, 1] != UNSET
    groups = np.where(own & (extras[:, 0] != UNSET), extras[:, 0], owner.property_group)
    first = np.where(own, extras[:, 1], owner.property_index)[:, None]
    return properties.rows(groups, np.where(own[:, None] & (extras[:, 1:4] != UNSET), extras[:, 1:4], first))


def _mapped(keys: NDArray[np.int32], value_of: Callable[[int], int]) -> NDArray[np.int32]:
    distinct = np.unique(keys)
    return np.array([value_of(key) for key in distinct.tolist()], np.int32)[np.searchsorted(distinct, keys)]
