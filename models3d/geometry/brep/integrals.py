"""The area, volume and extent of a stored shape, from its true faces."""

import numpy as np
from OCP.Bnd import Bnd_Box
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepGProp import BRepGProp
from OCP.gp import gp_Ax3, gp_Dir, gp_Pnt, gp_Trsf
from OCP.GProp import GProp_GProps
from OCP.TopLoc import TopLoc_Location

from models3d.geometry.brep.faces import stored_faces
from models3d.geometry.brep.shapes import compound_of
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Vector

# Relative. Without one, OCCT uses a fixed rule that is off in the fourth digit on trimmed splines.
_ERROR = 1e-7


def integrals(brep: bytes) -> tuple[float, float, Vector]:
    """Area, signed volume and centre of mass. The last two mean something only if it is closed."""
    shape, surface, solid = compound_of(stored_faces(brep)), GProp_GProps(), GProp_GProps()
    BRepGProp.SurfaceProperties_s(shape, surface, _ERROR)
    BRepGProp.VolumeProperties_s(shape, solid, _ERROR)
    return surface.Mass(), solid.Mass(), np.array(solid.CentreOfMass().Coord())


def extents(brep: bytes, axes: Floats) -> Vector:
    """Along the three rows of `axes`, which are square to each other."""
    turn, box = gp_Trsf(), Bnd_Box()
    turn.SetTransformation(gp_Ax3(gp_Pnt(), gp_Dir(*axes[2]), gp_Dir(*axes[0])))
    BRepBndLib.AddOptimal_s(compound_of(stored_faces(brep)).Moved(TopLoc_Location(turn)), box, False, False)
    box.SetGap(0)
    return np.asarray(np.subtract(box.CornerMax().Coord(), box.CornerMin().Coord()))
