"""Signs that a body which OCCT built without an error is not the shape that its author drew."""

import math
from dataclasses import dataclass

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.ShapeAnalysis import ShapeAnalysis_ShapeTolerance, ShapeAnalysis_Shell
from OCP.TopAbs import TopAbs_SHELL, TopAbs_VERTEX
from OCP.TopoDS import TopoDS, TopoDS_Shape

from models3d.geometry.brep.assembly import Body
from models3d.geometry.brep.shapes import corner_point, subshapes
from models3d.geometry.brep.validity import invalid_faces
from models3d.geometry.scene import Mesh, Points

# Of the body's diagonal. Sound exports stay under a tenth of this.
_WIDEST_SHARE = 0.005
# Coarse exporters state up to half of this many mm for every body, however small.
_ALWAYS_ACCEPTED = 0.02


@dataclass(frozen=True, eq=False)
class Flaw:
    finding: str
    """What is wrong, as it reads after the part's name."""
    point: Points


def flaw_of(body: Body, mesh: Mesh, *, is_healed: bool) -> Flaw | None:
    """The first that is found. Healing leaves a valid shape however wrong the file is, so only others are analysed."""
    flaw = _stretched_corner(body.shape, mesh) or (_opening(body.shape) if body.is_solid else None)
    return flaw if flaw or is_healed else _invalid_face(mesh)


def _stretched_corner(shape: TopoDS_Shape, mesh: Mesh) -> Flaw | None:
    """Healing joins what does not meet by widening its corners' tolerance."""
    widest = ShapeAnalysis_ShapeTolerance().Tolerance(shape, 1, TopAbs_VERTEX)
    if widest <= _ALWAYS_ACCEPTED or widest <= _WIDEST_SHARE * math.hypot(*np.ptp(mesh.vertices, axis=0)):
        return None
    corner = max(map(TopoDS.Vertex, subshapes(shape, TopAbs_VERTEX)), key=BRep_Tool.Tolerance_s)
    return Flaw(f"has edges and faces that miss each other by up to {widest:.2g}", corner_point(corner))


def _opening(shape: TopoDS_Shape) -> Flaw | None:
    for shell in subshapes(shape, TopAbs_SHELL):
        if not BRep_Tool.IsClosed_s(shell):
            analysis = ShapeAnalysis_Shell()
            analysis.CheckOrientedShells(shell, True)
            rim = analysis.FreeEdges() if analysis.HasFreeEdges() else shell
            return Flaw("is given as a solid, but its faces do not close", corner_point(rim))
    return None


def _invalid_face(mesh: Mesh) -> Flaw | None:
    if mesh.brep is None or mesh.triangle_faces is None or not (faces := invalid_faces(mesh.brep)):
        return None
    triangle = mesh.triangles[np.isin(mesh.triangle_faces, faces).argmax()]
    return Flaw("has a face that is not valid", mesh.vertices[triangle].mean(axis=0))
