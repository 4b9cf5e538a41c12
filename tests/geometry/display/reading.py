"""Reads a display file as the page does, from the contract alone."""

import io
import struct
from dataclasses import dataclass

import numpy as np

from meshcue.contract.files.display import MAGIC, DisplayManifest
from models3d.geometry.display import write_display


@dataclass
class ReadPiece:
    material: int | None
    positions: np.ndarray
    """In the mesh's frame."""
    triangles: np.ndarray
    ids: np.ndarray
    normals: np.ndarray | None
    uvs: np.ndarray | None
    colors: np.ndarray | None


@dataclass
class ReadMesh:
    pieces: list[ReadPiece]
    edges: np.ndarray


@dataclass
class ReadDisplay:
    manifest: DisplayManifest
    meshes: list[ReadMesh]
    placements: np.ndarray
    images: list[bytes]


def displayed(scene, *, finished=True):
    file = io.BytesIO()
    write_display(scene, file, finished=finished)
    return read_display(file.getvalue())


def read_display(data):
    magic, length = struct.unpack_from("<4sI", data)
    assert magic == MAGIC
    assert length % 8 == 0
    manifest, body = DisplayManifest.model_validate_json(data[8 : 8 + length]), data[8 + length :]

    def array(offset, dtype, *shape):
        if offset is None:
            return None
        assert offset % 8 == 0
        return np.frombuffer(body, dtype, int(np.prod(shape)), offset).reshape(shape)

    def piece(entry, origin):
        ids = array(entry.triangle_ids, "<u4", entry.triangle_count)
        normals = array(entry.normals, "<i2", entry.vertex_count, 3)
        return ReadPiece(
            entry.material,
            array(entry.positions, "<f4", entry.vertex_count, 3) + np.array(origin),
            array(entry.indices, "<u4", entry.triangle_count, 3),
            entry.first_triangle + np.arange(entry.triangle_count) if ids is None else ids,
            None if normals is None else normals / 32767,
            array(entry.uvs, "<f4", entry.vertex_count, 2),
            array(entry.colors, "u1", entry.vertex_count, 4),
        )

    meshes = [
        ReadMesh(
            [piece(entry, mesh.origin) for entry in mesh.pieces],
            array(mesh.edges or 0, "<f4", mesh.edge_count, 2, 3) + np.array(mesh.origin),
        )
        for mesh in manifest.meshes
    ]
    placements = array(manifest.placements, "<f8", len(manifest.parts), 4, 4).transpose(0, 2, 1)
    images = [body[image.offset : image.offset + image.length] for image in manifest.images]
    return ReadDisplay(manifest, meshes, placements, images)
