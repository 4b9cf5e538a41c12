"""OCCT's mesher, and the ways of getting triangles for a face that it skips while still reporting success."""

from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_Copy
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.BRepTools import BRepTools
from OCP.Geom import Geom_ConicalSurface, Geom_SurfaceOfRevolution
from OCP.GeomAbs import GeomAbs_Cone
from OCP.GeomAdaptor import GeomAdaptor_Surface
from OCP.gp import gp_Ax1
from OCP.IMeshTools import IMeshTools_MeshAlgoType_Delabella, IMeshTools_Parameters
from OCP.Poly import Poly_Triangulation
from OCP.ShapeUpgrade import ShapeUpgrade_ShapeDivideClosed
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FORWARD, TopAbs_REVERSED
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Face, TopoDS_Shape

from models3d.geometry.brep.kernel import is_kernel_error
from models3d.geometry.brep.shapes import faces_of, subshapes

ANGLE = 0.5
"""Radians that the surface may turn along one triangle's edge."""
_PERFORATED = 40
"""Holes in one face past which Delabella is several times faster. It skips more faces, so it is not the default."""


def triangulation_of(face: TopoDS_Face) -> Poly_Triangulation | None:
    triangulation = BRep_Tool.Triangulation_s(face, TopLoc_Location())
    return triangulation if triangulation is not None and triangulation.NbTriangles() else None


def triangulate(shape: TopoDS_Shape, faces: list[TopoDS_Face], deflection: float) -> list[TopoDS_Face]:
    """Meshes the shape in place, and returns those of its faces that stay bare. It may restate their surfaces."""
    if any(face.NbChildren() > _PERFORATED for face in faces):
        BRepMesh_IncrementalMesh(shape, _parameters(deflection, delabella=True))
        if all(map(triangulation_of, faces)):
            return []
        BRepTools.Clean_s(shape)
    BRepMesh_IncrementalMesh(shape, _parameters(deflection))
    bare = [face for face in faces if triangulation_of(face) is None]
    if cones := [face for face in bare if _is_cone(face)]:
        for face in cones:
            _restate_as_revolution(face)
        # On the whole shape, so that these faces take their edges' points from their neighbours and leave no crack.
        BRepMesh_IncrementalMesh(shape, _parameters(deflection))
    return [face for face in bare if triangulation_of(face) is None]


def triangulate_alone(face: TopoDS_Face, deflection: float) -> list[TopoDS_Face]:
    """The last resort, as it may leave a hairline crack: meshed pieces that cover the face, or none."""
    if not BRep_Tool.IsGeometric_s(face):
        return []
    other_mesher = _parameters(deflection, delabella=True)
    for parameters in (_parameters(deflection), other_mesher, _parameters(deflection / 10, ANGLE / 2)):
        try:
            divider = ShapeUpgrade_ShapeDivideClosed(BRepBuilderAPI_Copy(face).Shape())
            divider.Perform()
            BRepMesh_IncrementalMesh(divider.Result(), parameters)
        except Exception as error:
            if not is_kernel_error(error):
                raise
            continue
        pieces = faces_of(divider.Result())
        if pieces and all(triangulation_of(piece) for piece in pieces):
            return pieces
    return []


def _parameters(deflection: float, angle: float = ANGLE, delabella: bool = False) -> IMeshTools_Parameters:
    parameters = IMeshTools_Parameters()
    parameters.Deflection = deflection
    parameters.Angle = angle
    parameters.InParallel = True
    if delabella:
        parameters.MeshAlgo = IMeshTools_MeshAlgoType_Delabella
    return parameters


def _is_cone(face: TopoDS_Face) -> bool:
    surface = BRep_Tool.Surface_s(face)
    return surface is not None and GeomAdaptor_Surface(surface).GetType() == GeomAbs_Cone


def _restate_as_revolution(face: TopoDS_Face) -> None:
    """The mesher treats a cone's seam specially, and fails on some valid ones, such as countersinks.

    A revolved line is the same surface with the same parameters, so the face's boundary carries over unchanged.
    """
    face = TopoDS.Face(face.Oriented(TopAbs_FORWARD))
    location = TopLoc_Location()
    cone = GeomAdaptor_Surface(BRep_Tool.Surface_s(face, location)).Cone()
    frame = cone.Position()
    axis = gp_Ax1(frame.Location(), frame.XDirection().Crossed(frame.YDirection()))
    surface = Geom_SurfaceOfRevolution(Geom_ConicalSurface(cone).UIso(0), axis)
    builder = BRep_Builder()
    for edge in map(TopoDS.Edge, subshapes(face, TopAbs_EDGE)):
        sides = (TopAbs_FORWARD, TopAbs_REVERSED) if BRep_Tool.IsClosed_s(edge, face) else (TopAbs_FORWARD,)
        curves = [BRep_Tool.CurveOnSurface_s(TopoDS.Edge(edge.Oriented(side)), face, 0, 0) for side in sides]
        if None not in curves:
            first, last = BRep_Tool.Range_s(edge, face)
            builder.UpdateEdge(edge, *curves, surface, location, BRep_Tool.Tolerance_s(edge))
            builder.Range(edge, surface, location, first, last)
    builder.UpdateFace(face, surface, location, BRep_Tool.Tolerance_s(face))
