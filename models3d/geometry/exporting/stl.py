"""Binary STL, which has neither names nor colours."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import BinaryIO

import numpy as np

from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.exporting.items import Body, Item
from models3d.geometry.placements import place_points

_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def write(items: Sequence[Item], file: BinaryIO) -> None:
    count = sum(len(item.body.source.triangles) for item in items)
    file.write(struct.pack("<80sI", b"Exported by MeshCue, in millimetres".ljust(80), count))
    mesh_of = lru_cache(maxsize=1)(Body.mesh)
    for item in items:
        mesh = mesh_of(item.body)
        vertices = place_points(item.placement, mesh.vertices)
        for chunk in chunks(len(mesh.triangles)):
            triangles = mesh.triangles[chunk]
            records, vectors = np.zeros(len(triangles), _RECORD), area_vectors(vertices, triangles)
            records["normal"] = (vectors / np.maximum(lengths(vectors), 1e-300)).T
            records["corners"] = vertices.take(triangles, axis=0)
            file.write(records.tobytes())
