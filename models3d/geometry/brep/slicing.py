"""Where a plane cuts exact faces."""

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Curve
from OCP.BRepAlgoAPI import BRepAlgoAPI_Section
from OCP.gp import gp_Dir, gp_Pln, gp_Pnt
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopoDS import TopoDS

from models3d.geometry.brep.edges import points_along
from models3d.geometry.brep.extrema import Shape
from models3d.geometry.brep.shapes import subshapes
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Vector

_RADIANS_A_STEP = np.radians(1)


def cut_lines(faces: Shape, origin: Vector, normal: Vector, deflection: float) -> list[Floats]:
    """A (k, 3) line along each curve of the cut, in no order; none if OCCT fails."""
    cut = BRepAlgoAPI_Section(faces, gp_Pln(gp_Pnt(*origin.tolist()), gp_Dir(*normal.tolist())), False)
    # The faces are shared with later queries.
    cut.SetNonDestructive(True)
    cut.Build()
    edges = subshapes(cut.Shape(), TopAbs_EDGE) if cut.IsDone() else []
    return [points_along(BRepAdaptor_Curve(TopoDS.Edge(edge)), _RADIANS_A_STEP, deflection) for edge in edges]
