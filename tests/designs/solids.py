"""The solids and operations that details are made of."""

import numpy as np
from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace, BRepBuilderAPI_MakePolygon, BRepBuilderAPI_MakeVertex
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepFilletAPI import BRepFilletAPI_MakeChamfer, BRepFilletAPI_MakeFillet
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism, BRepPrimAPI_MakeRevol, BRepPrimAPI_MakeSphere, BRepPrimAPI_MakeTorus
from OCP.gp import gp_Ax1, gp_Ax2, gp_Dir, gp_Pnt, gp_Vec
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopoDS import TopoDS

from models3d.geometry.brep.shapes import subshapes
from tests.cad_builder import box, cylinder


def fuse(shape, *others):
    for other in others:
        shape = BRepAlgoAPI_Fuse(shape, other).Shape()
    return shape


def polygon(corners):
    outline = BRepBuilderAPI_MakePolygon()
    for corner in corners:
        outline.Add(gp_Pnt(*corner))
    outline.Close()
    return BRepBuilderAPI_MakeFace(outline.Wire()).Face()


def turned(profile, x=0, y=0):
    """About the upright through (x, y), from (radius, z) pairs; the ends are joined to the axis."""
    closed = list(dict.fromkeys([(0, profile[0][1]), *profile, (0, profile[-1][1])]))
    face = polygon((x + radius, y, z) for radius, z in closed)
    return BRepPrimAPI_MakeRevol(face, gp_Ax1(gp_Pnt(x, y, 0), gp_Dir(0, 0, 1))).Shape()


def prism(sides, across_flats, height, at=(0, 0, 0)):
    """Regular, with a flat that faces +x."""
    angles, radius = (np.arange(sides) + 0.5) * 2 * np.pi / sides, across_flats / 2 / np.cos(np.pi / sides)
    face = polygon((at[0] + radius * np.cos(angle), at[1] + radius * np.sin(angle), at[2]) for angle in angles)
    return BRepPrimAPI_MakePrism(face, gp_Vec(0, 0, height)).Shape()


def obround(width, length, height, at):
    """Centred on `at`, with its overall length along y."""
    (x, y, z), run = at, (length - width) / 2
    ends = (cylinder(width, height, (x, y + way * run, z)) for way in (-1, 1))
    return fuse(box(width, 2 * run, height, (x - width / 2, y - run, z)), *ends)


def ball(diameter, at=(0, 0, 0)):
    return BRepPrimAPI_MakeSphere(gp_Pnt(*at), diameter / 2).Shape()


def ring(diameter, radius, at=(0, 0, 0)):
    return BRepPrimAPI_MakeTorus(gp_Ax2(gp_Pnt(*at), gp_Dir(0, 0, 1)), diameter / 2, radius).Shape()


def filleted(shape, radius, through=None):
    """On the edges that pass through a point, or on all."""
    return _eased(BRepFilletAPI_MakeFillet(shape), shape, radius, through)


def chamfered(shape, size, through=None):
    return _eased(BRepFilletAPI_MakeChamfer(shape), shape, size, through)


def _eased(maker, shape, size, through):
    spot = through and BRepBuilderAPI_MakeVertex(gp_Pnt(*through)).Vertex()
    for edge in subshapes(shape, TopAbs_EDGE):
        if not through or BRepExtrema_DistShapeShape(spot, edge).Value() < 1e-6:
            maker.Add(size, TopoDS.Edge(edge))
    return maker.Shape()
