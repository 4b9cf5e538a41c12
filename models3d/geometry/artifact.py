"""A scene on disk, without loss. Marks point into artifacts for ever, so every version of this format stays readable.

Version 1 is an uncompressed `.npz` that holds no pickle:

- `manifest`: the bytes of a JSON object with `version`, `parts`, `groups`, `materials`, `images` and `notices`.
- `placements`: (parts, 4, 4) float64.
- For each column in `_COLUMNS` that some mesh has: `<column>`, the rows of all meshes joined, and `<column>.rows`,
  how many are each mesh's, with -1 for a mesh that lacks it.
- `image` and `image.rows`: likewise, the bytes of the images.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.materials import Material
from meshcue.contract.notices import Notice
from models3d.geometry.placements import stack_placements
from models3d.geometry.scene import Group, Image, Mesh, Part, Scene

FORMAT_VERSION = 1

# Spelled out, so that a change to `Mesh` cannot change the format unnoticed. `vertices` is stored by precision.
_COLUMNS = {
    "vertices32": "<f4",
    "vertices64": "<f8",
    "triangles": "<i4",
    "normals": "<f4",
    "uvs": "<f4",
    "second_uvs": "<f4",
    "vertex_colors": "u1",
    "triangle_colors": "u1",
    "triangle_materials": "<i4",
    "triangle_faces": "<i4",
    "brep": "u1",
}
_ABSENT = -1

Column = Sequence[NDArray[Any] | None]


def write_artifact(scene: Scene, file: BinaryIO) -> None:
    manifest = {
        "version": FORMAT_VERSION,
        "meshes": len(scene.meshes),
        "parts": [[part.name, part.mesh, part.group, part.material, part.role, part.plate] for part in scene.parts],
        "groups": [[group.name, group.parent] for group in scene.groups],
        "materials": [material.wire() for material in scene.materials],
        "images": [[image.media_type, image.width, image.height, image.name] for image in scene.images],
        "notices": [notice.wire() for notice in scene.notices],
    }
    arrays: dict[str, Any] = {
        # Readers may hand over numpy's integers, which `json` does not know.
        "manifest": _as_array(json.dumps(manifest, separators=(",", ":"), default=int).encode()),
        "placements": stack_placements(scene.parts),
    }
    for name, dtype in _COLUMNS.items():
        arrays |= _joined(name, _column(scene.meshes, name), dtype)
    arrays |= _joined("image", [_as_array(image.data) for image in scene.images], "u1")
    np.savez(file, allow_pickle=False, **arrays)


def read_artifact(file: BinaryIO) -> Scene:
    with np.load(file, allow_pickle=False) as arrays:
        manifest = json.loads(arrays["manifest"].tobytes())
        if manifest["version"] > FORMAT_VERSION:
            message = "This model was stored by a newer release of MeshCue."
            raise MeshCueError(Code.DATA_FOLDER, message, "Upgrade MeshCue on the server.")
        columns = {name: _split(arrays, name) for name in _COLUMNS if name in arrays}
        pictures = _split(arrays, "image") if manifest["images"] else {}
        placements = arrays["placements"]
    return Scene(
        meshes=[_mesh(columns, index) for index in range(manifest["meshes"])],
        parts=[
            Part(name, mesh, placement, group, material, role, plate)
            for (name, mesh, group, material, role, plate), placement in zip(manifest["parts"], placements, strict=True)
        ],
        groups=[Group(name, parent) for name, parent in manifest["groups"]],
        materials=[Material.model_validate(material) for material in manifest["materials"]],
        images=[Image(pictures[index].tobytes(), *details) for index, details in enumerate(manifest["images"])],
        notices=[Notice.model_validate(notice) for notice in manifest["notices"]],
    )


def _column(meshes: list[Mesh], name: str) -> Column:
    if name == "brep":
        return [None if mesh.brep is None else _as_array(mesh.brep) for mesh in meshes]
    if name.startswith("vertices"):
        single = name == "vertices32"
        return [mesh.vertices if (mesh.vertices.dtype == np.float32) == single else None for mesh in meshes]
    return [getattr(mesh, name) for mesh in meshes]


def _mesh(columns: Mapping[str, Mapping[int, NDArray[Any]]], index: int) -> Mesh:
    fields: dict[str, Any] = {name: rows[index] for name, rows in columns.items() if index in rows}
    vertices = fields.pop("vertices32" if "vertices32" in fields else "vertices64")
    if "brep" in fields:
        fields["brep"] = fields["brep"].tobytes()
    return Mesh(vertices, **fields)


def _joined(name: str, column: Column, dtype: str) -> dict[str, NDArray[Any]]:
    present = [rows for rows in column if rows is not None]
    if not present:
        return {}
    joined = np.ascontiguousarray(present[0] if len(present) == 1 else np.concatenate(present), dtype=dtype)
    counts = np.array([_ABSENT if rows is None else len(rows) for rows in column], dtype="<i8")
    return {name: joined, f"{name}.rows": counts}


def _split(arrays: Mapping[str, NDArray[Any]], name: str) -> dict[int, NDArray[Any]]:
    joined, counts = arrays[name], arrays[f"{name}.rows"]
    ends = np.cumsum(np.maximum(counts, 0)).tolist()
    return {
        index: joined[end - count : end]
        for index, (count, end) in enumerate(zip(counts.tolist(), ends, strict=True))
        if count != _ABSENT
    }


def _as_array(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, dtype=np.uint8)
