"""Cutting a mesh into pieces that can each be drawn with one material."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Material
from models3d.geometry.batches import compact
from models3d.geometry.scene import NO_MATERIAL, Colors, Mesh
from models3d.geometry.splitting import split_vertices, with_vertices

_UNPAINTED, _OPAQUE, _TRANSLUCENT = range(3)


@dataclass(frozen=True, eq=False)
class Piece:
    mesh: Mesh
    """Only its triangles and what its vertices carry are of use."""
    material: int | None = None
    triangle_ids: NDArray[np.intp] | None = None
    """Ascending indices into the whole mesh. None: all of them."""


class Palette:
    """A scene's materials, followed by white copies for the triangles that bring their own colour."""

    def __init__(self, materials: list[Material]) -> None:
        self.materials = list(materials)
        self._copies: dict[tuple[int, bool], int] = {}

    def untinted(self, material: int, translucent: bool) -> int:
        if (material, translucent) not in self._copies:
            base = Material() if material == NO_MATERIAL else self.materials[material]
            changes = {"color": (1.0, 1.0, 1.0, 1.0), "alpha_mode": "blend" if translucent else "opaque"}
            self._copies[material, translucent] = len(self.materials)
            self.materials.append(base.model_copy(update=changes))
        return self._copies[material, translucent]


def pieces_of(mesh: Mesh, palette: Palette) -> Iterator[Piece]:
    materials, colors = mesh.triangle_materials, mesh.triangle_colors
    if materials is None and colors is None:
        yield Piece(mesh)
        return
    kinds = np.zeros(len(mesh.triangles), dtype=np.int32) if materials is None else (materials - NO_MATERIAL) * 3
    if colors is not None:
        kinds[colors[:, 3] == 255] += _OPAQUE
        kinds[(colors[:, 3] > 0) & (colors[:, 3] < 255)] += _TRANSLUCENT
    for kind, ids in _grouped(kinds):
        slot, paint = divmod(kind, 3)
        material = slot + NO_MATERIAL
        piece = mesh if ids is None else with_vertices(mesh, *compact(mesh.triangles[ids], len(mesh.vertices)))
        if colors is not None and paint != _UNPAINTED:
            piece = _painted(piece, colors if ids is None else colors[ids])
            material = palette.untinted(material, paint == _TRANSLUCENT)
        yield Piece(piece, None if material == NO_MATERIAL else material, ids)


def _grouped(kinds: NDArray[np.int32]) -> list[tuple[int, NDArray[np.intp] | None]]:
    if (kinds == kinds[0]).all():
        return [(int(kinds[0]), None)]
    order = np.argsort(kinds, kind="stable")
    return [(int(kinds[ids[0]]), ids) for ids in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)]


def _painted(mesh: Mesh, colors: Colors) -> Mesh:
    distinct, labels = np.unique(np.ascontiguousarray(colors).view(np.uint32).ravel(), return_inverse=True)
    corner_labels = np.broadcast_to(labels.astype(np.int32)[:, None], mesh.triangles.shape)
    triangles, sources, vertex_labels = split_vertices(mesh.triangles, corner_labels, len(mesh.vertices))
    vertex_colors = distinct[vertex_labels].view(np.uint8).reshape(-1, 4)
    return replace(with_vertices(mesh, sources, triangles), vertex_colors=vertex_colors)
