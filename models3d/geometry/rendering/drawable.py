"""A scene as the renderer wants it, kept for as long as the scene is: small pieces of one material, in flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.batches import compact
from models3d.geometry.display.finishing import finish
from models3d.geometry.display.pieces import Palette, pieces_of
from models3d.geometry.enclosure import facing_out, is_closed
from models3d.geometry.placements import Floats, stack_placements
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.textures import Textures
from models3d.geometry.scene import NO_MATERIAL, Mesh, Points, Scene
from models3d.geometry.seams import without_seams
from models3d.geometry.splitting import with_vertices
from models3d.geometry.summary import summarise

PIECE_BITS = 14
PIECE = 1 << PIECE_BITS
"""The most triangles or edges in a piece: its arrays stay in the processor's cache, and its corners fit 16 bits."""
# A larger mesh is drawn flat: finding its creases would outlast a call, and its triangles are smaller than pixels.
_LARGEST_FINISHED = 3_000_000


@dataclass(frozen=True, eq=False)
class Pool:
    """The pieces of all meshes, end to end. Their items are triangles, or edges."""

    points: NDArray[Any]
    """(3, n) in each mesh's frame."""
    corners: NDArray[np.uint16]
    """(3 or 2, m), counted from the first point of their piece."""
    point_starts: Rows
    item_starts: Rows
    piece_starts: Rows
    """By mesh. Like the other starts, it ends with the total."""
    boxes: Floats
    """(pieces, 2, 3)."""


@dataclass(frozen=True, eq=False)
class _Piece:
    owner: int
    mesh: Mesh
    material: int = NO_MATERIAL
    faces: NDArray[Any] | None = None


class Drawable:
    """It must not refer to its scene, or the scene would never be freed."""

    def __init__(self, scene: Scene, *, finished: bool = True) -> None:
        palette = Palette(scene.materials)
        pieces: list[_Piece] = []
        edges: list[_Piece] = []
        meshes = (without_seams(scene) if finished else scene).meshes
        for owner, (mesh, ends) in enumerate(_finished(meshes, _LARGEST_FINISHED if finished else 0)):
            pieces += _cut(owner, mesh, palette)
            for chunk in chunks(len(ends), 2 * PIECE):
                pairs = np.arange(len(ends[chunk]), dtype=np.int32).reshape(-1, 2)
                edges.append(_Piece(owner, Mesh(ends[chunk], pairs)))
        self.triangles, self.edges = _pooled(pieces, len(scene.meshes)), _pooled(edges, len(scene.meshes))
        self.faces = np.concatenate([piece.faces for piece in pieces if piece.faces is not None], dtype=np.int32)
        self.normals = _attribute(pieces, "normals", 0)
        """(3, n), or None where no mesh has any, as are the next two. A zero normal means flat shading."""
        self.flat = np.concatenate([_is_flat(piece.mesh) for piece in pieces])
        """Whether a triangle has one normal all over."""
        self.colors = _attribute(pieces, "vertex_colors", 255)
        self.uvs = _attribute(pieces, "uvs", np.nan), _attribute(pieces, "second_uvs", np.nan)
        self.piece_materials = np.array([piece.material for piece in pieces])
        self.painted = np.array([piece.mesh.vertex_colors is not None for piece in pieces])
        self.materials, self.textures = palette.materials, Textures(scene.images)

        self.sealed = np.array([_is_sealed(mesh) for mesh in scene.meshes])
        """By mesh: from outside, the back of a triangle is always hidden."""

        self.placements = stack_placements(scene.parts)
        self.part_meshes = np.array([part.mesh for part in scene.parts])
        self.part_materials = np.array(
            [NO_MATERIAL if part.material is None else part.material for part in scene.parts]
        )
        self.helpers = np.array([part.role != "model" for part in scene.parts])
        summary = summarise(scene)
        self.centre = np.mean(summary.bounds, axis=0)
        self.boxes = np.array([part.bounds for part in summary.parts])


_drawables: WeakKeyDictionary[Scene, Drawable] = WeakKeyDictionary()


def drawable_of(scene: Scene) -> Drawable:
    if scene not in _drawables:
        _drawables[scene] = Drawable(scene)
    return _drawables[scene]


def _finished(meshes: Sequence[Mesh], largest: int) -> Iterator[tuple[Mesh, Points]]:
    done = finish([mesh for mesh in meshes if len(mesh.triangles) <= largest])
    for mesh in meshes:
        yield next(done) if len(mesh.triangles) <= largest else (mesh, np.zeros((0, 3)))


def _cut(owner: int, whole: Mesh, palette: Palette) -> Iterable[_Piece]:
    for piece in pieces_of(whole, palette):
        mesh, material = piece.mesh, NO_MATERIAL if piece.material is None else piece.material
        faces = np.arange(len(mesh.triangles), dtype=np.int32) if piece.triangle_ids is None else piece.triangle_ids
        for chunk in chunks(len(faces), PIECE):
            cut = with_vertices(mesh, *compact(mesh.triangles[chunk], len(mesh.vertices)))
            yield _Piece(owner, cut, material, faces[chunk])


def _is_sealed(mesh: Mesh) -> bool:
    """Only CAD: any other closed mesh may pass through itself, and a picture must show that."""
    return mesh.brep is not None and is_closed(mesh) and facing_out(mesh) is mesh


def _is_flat(mesh: Mesh) -> NDArray[np.bool_]:
    if mesh.normals is None:
        return np.ones(len(mesh.triangles), bool)
    first, second, third = mesh.normals.take(mesh.triangles.T, axis=0)
    differs = (first != second) | (first != third)
    return np.asarray(~(differs[:, 0] | differs[:, 1] | differs[:, 2]))


def _pooled(pieces: list[_Piece], mesh_count: int) -> Pool:
    meshes = [piece.mesh for piece in pieces]
    points, starts = (
        _columns([mesh.vertices for mesh in meshes]),
        np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)]),
    )
    ends = [extreme.reduceat(points, starts[:-1], axis=1) for extreme in (np.minimum, np.maximum)]
    return Pool(
        points,
        _columns([mesh.triangles.astype(np.uint16) for mesh in meshes]),
        starts,
        np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)]),
        np.searchsorted([piece.owner for piece in pieces], np.arange(mesh_count + 1)),
        np.array(ends, np.float64).transpose(2, 0, 1),
    )


def _attribute(pieces: list[_Piece], name: str, absent: float) -> NDArray[Any] | None:
    values = [getattr(piece.mesh, name) for piece in pieces]
    if (example := next((value for value in values if value is not None), None)) is None:
        return None
    filler = np.full(example.shape[1], absent, example.dtype)
    return _columns(
        [
            np.broadcast_to(filler, (len(piece.mesh.vertices), len(filler))) if value is None else value
            for piece, value in zip(pieces, values, strict=True)
        ]
    )


def _columns(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    if not arrays:
        return np.zeros((0, 0))
    joined = np.empty((arrays[0].shape[1], sum(map(len, arrays))), np.result_type(*{array.dtype for array in arrays}))
    return np.concatenate([array.T for array in arrays], axis=1, out=joined)
