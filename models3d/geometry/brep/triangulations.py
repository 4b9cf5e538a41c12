"""OCCT's triangulations as arrays.

The bindings hand out one node a call, and the glTF writer rounds to float32. OCCT's binary B-rep format holds the
same numbers as plain float64 arrays, so they are written to memory in that format and viewed with numpy.
"""

import io
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from OCP.BinTools import BinTools_ShapeSet
from OCP.BRep import BRep_Builder
from OCP.Poly import Poly_Triangulation
from OCP.TopoDS import TopoDS_Face

from models3d.geometry.scene import Points, Triangles

# Nodes, triangles, whether there are surface parameters, whether there are normals, deflection.
_HEADER = struct.Struct("<ii??d")


@dataclass(frozen=True, eq=False)
class FaceMesh:
    """One face's triangles, before the face's own location and orientation."""

    vertices: Points
    triangles: Triangles
    normals: NDArray[np.float32]


def face_meshes_of(triangulations: Sequence[Poly_Triangulation]) -> list[FaceMesh]:
    """Each triangulation must have normals. The same one may come twice, as for the two ends of a prism."""
    unique = list(dict.fromkeys(triangulations))
    shapes = BinTools_ShapeSet()
    shapes.SetWithTriangles(True)
    shapes.SetWithNormals(True)
    builder = BRep_Builder()
    for triangulation in unique:
        carrier = TopoDS_Face()
        builder.MakeFace(carrier, triangulation)
        shapes.Add(carrier)
    stream = io.BytesIO()
    shapes.WriteTriangulation(stream)
    face_meshes = dict(zip(unique, _unpack(stream.getvalue()), strict=True))
    return [face_meshes[triangulation] for triangulation in triangulations]


def _unpack(data: bytes) -> Iterator[FaceMesh]:
    offset = data.index(b"\n") + 1
    while offset < len(data):
        nodes, count, has_parameters, _, _ = _HEADER.unpack_from(data, offset)
        offset += _HEADER.size
        vertices = np.ndarray((nodes, 3), np.float64, data, offset)
        offset += vertices.nbytes + has_parameters * nodes * 16
        triangles = np.ndarray((count, 3), np.int32, data, offset)
        offset += triangles.nbytes
        normals = np.ndarray((nodes, 3), np.float32, data, offset)
        offset += normals.nbytes
        yield FaceMesh(vertices, triangles - 1, normals)
