"""Exact distances and overlaps of placed shapes, where OCCT finds them quickly. Each gives None where it would not."""

from typing import TypeAlias

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepAlgoAPI import BRepAlgoAPI_Common
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeVertex, BRepBuilderAPI_Transform
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepGProp import BRepGProp
from OCP.GeomAbs import GeomAbs_Cone, GeomAbs_Cylinder, GeomAbs_Plane, GeomAbs_Sphere, GeomAbs_Torus
from OCP.gp import gp_Pnt, gp_Trsf
from OCP.GProp import GProp_GProps
from OCP.TopAbs import TopAbs_EDGE, TopAbs_SOLID
from OCP.TopoDS import TopoDS_Shape

from models3d.geometry.brep.edges import stored_edges
from models3d.geometry.brep.faces import stored_faces
from models3d.geometry.brep.shapes import compound_of, faces_of, from_bytes, subshapes
from models3d.geometry.primitives import Vector
from models3d.geometry.scene import Matrix

Shape: TypeAlias = TopoDS_Shape

_ANALYTIC = (GeomAbs_Plane, GeomAbs_Cylinder, GeomAbs_Cone, GeomAbs_Sphere, GeomAbs_Torus)
_SPLINE_EFFORT = 40
_MOST_PAIRED_EFFORT = 12_000
_MOST_BOOLEAN_EFFORT = 2_000


def vertex_shape(point: Vector) -> Shape:
    return BRepBuilderAPI_MakeVertex(gp_Pnt(*point.tolist())).Vertex()


def placed_pieces(brep: bytes, placement: Matrix, faces: list[int], edges: tuple[int, ...]) -> Shape:
    pieces = [stored_faces(brep)[face] for face in faces] + [stored_edges(brep)[edge] for edge in edges]
    return _placed(compound_of(pieces), placement)


def nearest_points(first: Shape, second: Shape) -> tuple[Vector, Vector] | None:
    if effort_of(first) * effort_of(second) > _MOST_PAIRED_EFFORT:
        return None
    search = BRepExtrema_DistShapeShape(first, second)
    if not search.IsDone() or not search.NbSolution():
        return None
    return np.array(search.PointOnShape1(1).Coord()), np.array(search.PointOnShape2(1).Coord())


def common_volume(first: tuple[bytes, Matrix], second: tuple[bytes, Matrix]) -> tuple[float, Vector] | None:
    """With its centre. None also unless both are one solid, since a boolean may not be given solids that overlap."""
    shapes = [from_bytes(brep) for brep, _ in (first, second)]
    if sum(map(effort_of, shapes)) > _MOST_BOOLEAN_EFFORT or any(len(subshapes(s, TopAbs_SOLID)) != 1 for s in shapes):
        return None
    common = BRepAlgoAPI_Common(_placed(shapes[0], first[1]), _placed(shapes[1], second[1]))
    if not common.IsDone():
        return None
    properties = GProp_GProps()
    BRepGProp.VolumeProperties_s(common.Shape(), properties, 1e-9)
    return abs(properties.Mass()), np.array(properties.CentreOfMass().Coord())


def area_of(shape: Shape) -> float:
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(shape, properties, 1e-9)
    return float(properties.Mass())


def _placed(shape: Shape, placement: Matrix) -> Shape:
    transform = gp_Trsf()
    transform.SetValues(*placement[:3].ravel().tolist())
    return BRepBuilderAPI_Transform(shape, transform, False).Shape()


def effort_of(shape: Shape) -> int:
    """How much work OCCT will have with it, in edges."""
    splines = sum(BRepAdaptor_Surface(face, False).GetType() not in _ANALYTIC for face in faces_of(shape))
    return 1 + len(subshapes(shape, TopAbs_EDGE)) + _SPLINE_EFFORT * splines
