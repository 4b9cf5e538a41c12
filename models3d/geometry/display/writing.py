"""Writing the layout that `meshcue.contract.files.display` describes."""

import struct
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.display import MAGIC, DisplayManifest
from models3d.geometry.areas import chunks
from models3d.geometry.batches import mesh_bounds
from models3d.geometry.display.pieces import Palette, Piece, pieces_of
from models3d.geometry.images import fit_for_page
from models3d.geometry.placements import Floats, stack_placements
from models3d.geometry.scene import Mesh, Points, Scene

_ALIGNMENT = 8


class _Body:
    """The arrays wait here, because the manifest that gives their offsets is written before them."""

    def __init__(self) -> None:
        self._arrays: list[NDArray[Any]] = []
        self._length = 0

    def add(self, values: NDArray[Any], dtype: str) -> int:
        array = np.ascontiguousarray(values, dtype=dtype)
        offset = self._length
        self._arrays.append(array)
        self._length += array.nbytes + -array.nbytes % _ALIGNMENT
        return offset

    def write(self, file: BinaryIO) -> None:
        for array in self._arrays:
            file.write(array.data)
            if padding := -array.nbytes % _ALIGNMENT:
                file.write(bytes(padding))


def write_display(scene: Scene, file: BinaryIO, *, finished: bool) -> None:
    """`finished` adds smooth normals and feature edges. The pieces and their triangles are the same either way."""
    drawn: Iterable[tuple[Mesh, Points | None]] = ((mesh, None) for mesh in scene.meshes)
    if finished:
        # Imported on demand: the first picture does not wait for scipy to load.
        from models3d.geometry.display.finishing import finish

        drawn = finish(scene.meshes)
    body, palette = _Body(), Palette(scene.materials)
    bounds = mesh_bounds(scene.meshes)
    origins = bounds.mean(axis=1)
    meshes = []
    for (mesh, edges), origin, box in zip(drawn, origins, (bounds - origins[:, None]).tolist(), strict=True):
        pieces = [_add_piece(body, piece, origin) for piece in pieces_of(mesh, palette)]
        entry = {"origin": origin.tolist(), "bounds": box, "pieces": pieces}
        if edges is not None and len(edges):
            entry |= {"edge_count": len(edges) // 2, "edges": body.add(_recentred(edges, origin), "<f4")}
        meshes.append(entry)
    images = [
        {
            "offset": body.add(np.frombuffer(image.data, dtype=np.uint8), "u1"),
            "length": len(image.data),
            "media_type": image.media_type,
        }
        for image in fit_for_page(scene.images)
    ]
    fields = {
        "finished": finished,
        "meshes": meshes,
        "parts": scene.parts,
        "placements": body.add(stack_placements(scene.parts).transpose(0, 2, 1), "<f8"),
        "groups": scene.groups,
        "materials": palette.materials,
        "images": images,
    }
    # One validation of plain data is several times quicker than building a message for each of 50,000 meshes.
    manifest = DisplayManifest.model_validate(fields, from_attributes=True)
    text = manifest.model_dump_json(exclude_defaults=True).encode()
    text += b" " * (-len(text) % _ALIGNMENT)
    file.write(MAGIC + struct.pack("<I", len(text)) + text)
    body.write(file)


def _add_piece(body: _Body, piece: Piece, origin: Floats) -> dict[str, int | None]:
    mesh, ids = piece.mesh, piece.triangle_ids
    entry = {
        "material": piece.material,
        "vertex_count": len(mesh.vertices),
        "triangle_count": len(mesh.triangles),
        "positions": body.add(_recentred(mesh.vertices, origin), "<f4"),
        # Indices are never negative, so int32 has the bytes of uint32 and needs no copy.
        "indices": body.add(mesh.triangles, "<i4"),
    }
    if mesh.normals is not None:
        # Unlike `clip`, these two also replace NaN.
        entry["normals"] = body.add(np.rint(np.fmin(np.fmax(mesh.normals, -1), 1) * 32767), "<i2")
    if mesh.uvs is not None:
        entry["uvs"] = body.add(mesh.uvs, "<f4")
    if mesh.second_uvs is not None:
        entry["second_uvs"] = body.add(mesh.second_uvs, "<f4")
    if mesh.vertex_colors is not None:
        entry["colors"] = body.add(mesh.vertex_colors, "u1")
    if ids is not None and ids[-1] - ids[0] == len(ids) - 1:
        entry["first_triangle"] = int(ids[0])
    elif ids is not None:
        entry["triangle_ids"] = body.add(ids, "<u4")
    return entry


def _recentred(points: Points, origin: Floats) -> NDArray[np.float32]:
    recentred = np.empty(points.shape, dtype=np.float32)
    for chunk in chunks(len(points)):
        recentred[chunk] = points[chunk] - origin
    return recentred
