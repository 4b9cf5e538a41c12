"""Joins the triangle primitives of a glTF mesh into one Mesh, in the file's order."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.gltf.colors import srgb_colors
from models3d.geometry.formats.gltf.materials import Look, Materials
from models3d.geometry.formats.gltf.pose import Matrices, posed
from models3d.geometry.formats.gltf.primitives import Primitives, Vertices
from models3d.geometry.formats.gltf.schema import Primitive
from models3d.geometry.scene import NO_MATERIAL, Colors, Mesh, Points, Triangles


def build_mesh(
    drawn: Sequence[Primitive],
    primitives: Primitives,
    materials: Materials,
    weights: tuple[float, ...],
    joints: Matrices | None,
) -> tuple[Mesh, int | None]:
    """The mesh, and its material where all of its primitives have the same one."""
    looks = [materials.use(primitive.material) for primitive in drawn]
    if len(drawn) == 1:
        vertices, corners = primitives.read([drawn[0]])
        return _mesh_over(vertices, corners[0], looks[0], weights, joints), looks[0].material

    sharing: dict[Hashable, list[int]] = defaultdict(list)
    for number, (primitive, look) in enumerate(zip(drawn, looks, strict=True)):
        sharing[_vertex_key(primitive), look.uv_sets].append(number)
    pieces = []
    triangles: dict[int, Triangles] = {}
    offset = 0
    for numbers in sharing.values():
        vertices, corners = primitives.read([drawn[number] for number in numbers])
        pieces.append(_mesh_over(vertices, np.concatenate(corners), looks[numbers[0]], weights, joints))
        triangles.update(zip(numbers, [one + offset for one in corners], strict=True))
        offset += len(pieces[-1].vertices)

    ordered = [triangles[number] for number in range(len(drawn))]
    indices = [NO_MATERIAL if look.material is None else look.material for look in looks]
    uniform = len(set(indices)) == 1
    normals = [piece.normals for piece in pieces]
    mesh = Mesh(
        vertices=np.concatenate([piece.vertices for piece in pieces]),
        triangles=np.concatenate(ordered),
        # Where some primitives have no normals, the whole mesh is shaded by its shape.
        normals=None if any(one is None for one in normals) else _filled(normals, pieces, 0),
        uvs=_filled([piece.uvs for piece in pieces], pieces, 0),
        second_uvs=_filled([piece.second_uvs for piece in pieces], pieces, 0),
        vertex_colors=_filled([piece.vertex_colors for piece in pieces], pieces, 255),
        triangle_materials=None if uniform else np.repeat(np.array(indices, np.int32), [len(one) for one in ordered]),
    )
    return mesh, looks[0].material if uniform else None


def _mesh_over(
    vertices: Vertices, triangles: Triangles, look: Look, weights: tuple[float, ...], joints: Matrices | None
) -> Mesh:
    points, directions = posed(vertices, weights, joints)
    return Mesh(
        points,
        triangles,
        normals=None if directions is None else _unit_normals(directions, points, triangles),
        uvs=_uvs(vertices, look.uv_sets[0]),
        second_uvs=_uvs(vertices, look.uv_sets[1]),
        vertex_colors=_colors(vertices),
    )


def _vertex_key(primitive: Primitive) -> Hashable:
    targets = tuple(frozenset(target.items()) for target in primitive.targets)
    return frozenset(primitive.attributes.items()), targets, primitive.draco and primitive.draco.buffer_view


def _filled(arrays: Sequence[NDArray[Any] | None], pieces: list[Mesh], fill: int) -> NDArray[Any] | None:
    """Joins an attribute, with `fill` for the primitives that lack it."""
    sample = next((one for one in arrays if one is not None), None)
    if sample is None:
        return None
    return np.concatenate(
        [
            np.full((len(piece.vertices), sample.shape[1]), fill, sample.dtype) if one is None else one
            for one, piece in zip(arrays, pieces, strict=True)
        ]
    )


def _unit_normals(directions: Points, points: Points, triangles: Triangles) -> NDArray[np.float32]:
    normals: NDArray[np.float32] = directions.astype(np.float32, copy=False)
    squares = np.einsum("ij,ij->i", normals, normals)
    if 0.9999 < squares.min() <= squares.max() < 1.0001:
        return normals
    normals = normals / np.sqrt(squares)[:, None]
    broken = ~((squares > 0) & (squares < np.inf))
    if broken.any():
        # Exporters leave zero or NaN normals at degenerate corners, which would be drawn black.
        touching = triangles[broken[triangles].any(axis=1)]
        a, b, c = points[touching.T]
        sums = np.zeros(points.shape)
        np.add.at(sums, touching, np.cross(b - a, c - a)[:, None])
        mended = sums[broken] / np.linalg.norm(sums[broken], axis=1, keepdims=True)
        normals[broken] = np.where(np.isfinite(mended).all(axis=1, keepdims=True), mended, (0, 0, 1))
    return np.asarray(normals, np.float32)


def _uvs(vertices: Vertices, uv_set: int) -> NDArray[np.float32] | None:
    uvs = vertices.attribute(f"TEXCOORD_{uv_set}", 2)
    return uvs if uvs is None or np.isfinite(uvs).all() else np.nan_to_num(uvs, posinf=0, neginf=0)


def _colors(vertices: Vertices) -> Colors | None:
    linear = vertices.attribute("COLOR_0", 4, 3)
    if linear is None:
        return None
    accessor = vertices.accessors[vertices.primitive.attributes["COLOR_0"]]
    # Integer colours are always fractions, but not every exporter says so.
    full = 1 if accessor.normalized else {5121: 255, 5123: 65_535}.get(accessor.component_type, 1)
    return srgb_colors(linear, full)
