"""From a point on a mesh to the exact face that the mesh stands for."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from OCP.BRep import BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeVertex
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepTools import BRepTools
from OCP.gp import gp_Pnt, gp_Pnt2d, gp_Vec
from OCP.IntTools import IntTools_FClass2d
from OCP.ShapeAnalysis import ShapeAnalysis_Surface
from OCP.TopAbs import TopAbs_OUT, TopAbs_REVERSED
from OCP.TopoDS import TopoDS_Face

from models3d.geometry.brep.shapes import faces_of, from_bytes
from models3d.geometry.primitives import Vector

_PRECISION = 1e-7


def project_onto_face(brep: bytes, face: int, point: ArrayLike) -> tuple[Vector, Vector]:
    """The face's nearest point to `point`, which lies near it, and the outward unit normal there.

    `brep` is `Mesh.brep`, `face` is a value of `Mesh.triangle_faces`, and points are in the mesh's frame.
    """
    return _exact_face(brep, face).project(gp_Pnt(*np.asarray(point, np.float64).tolist()))


@lru_cache(maxsize=16)
def stored_faces(brep: bytes) -> list[TopoDS_Face]:
    return faces_of(from_bytes(brep))


class _ExactFace:
    def __init__(self, face: TopoDS_Face) -> None:
        self._face = face
        self._surface = BRep_Tool.Surface_s(face)
        self._inverse = ShapeAnalysis_Surface(self._surface)
        self._boundary = IntTools_FClass2d(face, _PRECISION)
        self._middle = np.reshape(BRepTools.UVBounds_s(face), (2, 2)).mean(axis=1)
        # A mirroring location turns the surface's own normal inwards.
        inwards = (face.Orientation() == TopAbs_REVERSED) != face.Location().Transformation().IsNegative()
        self._side = -1 if inwards else 1

    def project(self, point: gp_Pnt) -> tuple[Vector, Vector]:
        parameters = self._inverse.ValueOfUV(point, _PRECISION)
        nearest = self._inverse.Value(parameters)
        # A triangle's edge cuts across a concave boundary, so a point of the mesh may lie beyond the face.
        if self._boundary.Perform(parameters) == TopAbs_OUT:
            search = BRepExtrema_DistShapeShape(BRepBuilderAPI_MakeVertex(point).Vertex(), self._face)
            if search.IsDone() and search.NbSolution():
                nearest = search.PointOnShape2(1)
                parameters = self._inverse.ValueOfUV(nearest, _PRECISION)
        return np.array(nearest.Coord()), self._normal(parameters)

    def _normal(self, parameters: gp_Pnt2d) -> Vector:
        start = np.array([parameters.X(), parameters.Y()])
        along_u, along_v = gp_Vec(), gp_Vec()
        # At a pole or an apex one derivative vanishes, and the normal is taken from just inside the face.
        for step in (0, 1e-8, 1e-5, 1e-2):
            self._surface.D1(*(start + step * (self._middle - start)), gp_Pnt(), along_u, along_v)
            normal = along_u.Crossed(along_v)
            if normal.Magnitude() > 1e-12 * (along_u.SquareMagnitude() + along_v.SquareMagnitude()):
                break
        return np.array((normal * self._side / (normal.Magnitude() or 1)).Coord())


@lru_cache(maxsize=64)
def _exact_face(brep: bytes, face: int) -> _ExactFace:
    return _ExactFace(stored_faces(brep)[face])
