"""Walking, placing and storing OCCT shapes."""

import io
from collections.abc import Iterable, Iterator

import numpy as np
from OCP.BinTools import BinTools, BinTools_FormatVersion
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepBndLib import BRepBndLib
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher as ShapeIndex
from OCP.TopAbs import TopAbs_FACE, TopAbs_SHAPE, TopAbs_ShapeEnum, TopAbs_VERTEX
from OCP.TopExp import TopExp, TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Compound, TopoDS_Face, TopoDS_Iterator, TopoDS_Shape

from models3d.geometry.scene import Matrix, Points


class ShapeKey:
    """A shape as a dictionary key, whatever its orientation. The bindings' shapes are equal only to themselves."""

    __slots__ = ("shape",)

    def __init__(self, shape: TopoDS_Shape) -> None:
        self.shape = shape

    def __hash__(self) -> int:
        return hash(self.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ShapeKey) and bool(self.shape.IsSame(other.shape))


def subshapes(shape: TopoDS_Shape, kind: TopAbs_ShapeEnum) -> list[TopoDS_Shape]:
    """Each one once, in an order that survives `to_bytes` and `from_bytes`."""
    index = ShapeIndex()
    TopExp.MapShapes_s(shape, kind, index)
    # Not the bindings' iterator: it ends with a C++ exception, which costs more than a small shape does.
    return [index.FindKey(number) for number in range(1, index.Extent() + 1)]


def faces_of(shape: TopoDS_Shape) -> list[TopoDS_Face]:
    """The faces in the order that `Mesh.triangle_faces` counts them."""
    return [TopoDS.Face(face) for face in subshapes(shape, TopAbs_FACE)]


def face_keys(shape: TopoDS_Shape) -> list[ShapeKey]:
    return [ShapeKey(face) for face in subshapes(shape, TopAbs_FACE)]


def children_of(shape: TopoDS_Shape) -> Iterator[TopoDS_Shape]:
    children = TopoDS_Iterator(shape)
    while children.More():
        yield children.Value()
        children.Next()


def holds(shape: TopoDS_Shape, kind: TopAbs_ShapeEnum, outside: TopAbs_ShapeEnum = TopAbs_SHAPE) -> bool:
    return bool(TopExp_Explorer(shape, kind, outside).More())


def compound_of(shapes: Iterable[TopoDS_Shape]) -> TopoDS_Compound:
    compound = TopoDS_Compound()
    builder = BRep_Builder()
    builder.MakeCompound(compound)
    for shape in shapes:
        builder.Add(compound, shape)
    return compound


def loose_bounds(shape: TopoDS_Shape) -> Points:
    """(2, 3): a quick box around the shape, a few percent too large. Zeros if it has no extent."""
    box = Bnd_Box()
    BRepBndLib.Add_s(shape, box)
    if box.IsOpen():
        box = box.FinitePart()
    if box.IsVoid():
        return np.zeros((2, 3))
    return np.array([box.CornerMin().Coord(), box.CornerMax().Coord()])


def corner_point(shape: TopoDS_Shape) -> Points:
    """Its first vertex, or the middle of its box if it has none."""
    corners = subshapes(shape, TopAbs_VERTEX)
    return np.array(BRep_Tool.Pnt_s(TopoDS.Vertex(corners[0])).Coord()) if corners else loose_bounds(shape).mean(axis=0)


def matrix_of(location: TopLoc_Location) -> Matrix:
    matrix = np.eye(4)
    if not location.IsIdentity():
        transform = location.Transformation()
        matrix[:3] = [[transform.Value(row, column) for column in (1, 2, 3, 4)] for row in (1, 2, 3)]
    return matrix


def to_bytes(shape: TopoDS_Shape) -> bytes:
    """The exact shape without its triangles."""
    stream = io.BytesIO()
    BinTools.Write_s(shape, stream, False, False, BinTools_FormatVersion.BinTools_FormatVersion_VERSION_4)
    return stream.getvalue()


def from_bytes(brep: bytes) -> TopoDS_Shape:
    shape = TopoDS_Shape()
    BinTools.Read_s(shape, io.BytesIO(brep))
    return shape
