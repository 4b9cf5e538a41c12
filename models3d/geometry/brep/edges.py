"""A shape's exact edges, in the mesh's frame."""

from functools import lru_cache

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Curve
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher as ShapeIndex
from OCP.GCPnts import GCPnts_AbscissaPoint, GCPnts_TangentialDeflection
from OCP.GeomAbs import GeomAbs_Circle
from OCP.gp import gp_Pnt, gp_Vec
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopExp import TopExp
from OCP.TopoDS import TopoDS, TopoDS_Edge

from models3d.geometry.box_tree import norms
from models3d.geometry.brep.faces import stored_faces
from models3d.geometry.brep.shapes import compound_of, subshapes
from models3d.geometry.edges.edge import Edge
from models3d.geometry.edges.pieces import circle_through
from models3d.geometry.placements import Floats
from models3d.geometry.polylines import without_collinear
from models3d.geometry.primitives import Circle, Line, Vector
from models3d.geometry.triangle_search import nearest_weights

_TANGENT = np.cos(np.radians(1))
_RADIANS_A_STEP = 0.1
_SAME = 1e-6


def points_along(curve: BRepAdaptor_Curve, radians_a_step: float, deflection: float) -> Floats:
    samples = GCPnts_TangentialDeflection(curve, radians_a_step, max(deflection, 1e-7))
    return np.array([samples.Value(number + 1).Coord() for number in range(samples.NbPoints())])


class _Curve:
    def __init__(self, edge: TopoDS_Edge) -> None:
        self._adaptor = curve = BRepAdaptor_Curve(edge)
        self.length = float(GCPnts_AbscissaPoint.Length_s(curve, 1e-9))
        self.points = points_along(curve, _RADIANS_A_STEP, self.length * 1e-3)
        self.shape: Line | Circle | None = None
        if curve.GetType() == GeomAbs_Circle:
            circle = curve.Circle()
            center, axis = circle.Location().Coord(), circle.Axis().Direction().Coord()
            self.shape = Circle(np.array(center), np.array(axis), circle.Radius())
        elif (chord := float(norms(self.points[-1] - self.points[0]))) > self.length * (1 - 1e-10):
            self.shape = Line(self.points[0], (self.points[-1] - self.points[0]) / chord)
        else:
            # Many exporters write circles as splines.
            self.shape = circle_through(self.points, _SAME * self.length)

    def leaving(self, end: int) -> Vector:
        """The direction into the curve from its first (0) or last (1) end."""
        derivative = gp_Vec()
        self._adaptor.D1(self._adaptor.LastParameter() if end else self._adaptor.FirstParameter(), gp_Pnt(), derivative)
        return np.array(derivative.Coord(), np.float64) / float((derivative.Magnitude() or 1) * (-1 if end else 1))

    def point_at(self, distance: float) -> Vector:
        parameter = GCPnts_AbscissaPoint(1e-9, self._adaptor, distance, self._adaptor.FirstParameter()).Parameter()
        return np.array(self._adaptor.Value(parameter).Coord())

    def continues(self, other: "_Curve") -> bool:
        """For curves that meet without a corner: whether they are pieces of one line or circle."""
        if isinstance(self.shape, Circle) and isinstance(other.shape, Circle):
            return bool(norms(self.shape.center - other.shape.center) <= 100 * _SAME * self.shape.radius)
        if isinstance(self.shape, Line) and isinstance(other.shape, Line):
            return bool(norms(np.cross(self.shape.axis, other.shape.axis)) <= _SAME)
        return False


class _Network:
    """End `2 * i` is the start of edge i, and `2 * i + 1` its end. A face's seam is not an edge of the part."""

    def __init__(self, brep: bytes) -> None:
        faces, index, corners = stored_faces(brep), ShapeIndex(), ShapeIndex()
        TopExp.MapShapes_s(compound_of(faces), TopAbs_EDGE, index)
        self.edges = [TopoDS.Edge(index.FindKey(number + 1)) for number in range(index.Extent())]
        self.of_face = [
            [
                index.FindIndex(edge) - 1
                for edge in map(TopoDS.Edge, subshapes(face, TopAbs_EDGE))
                if not BRep_Tool.Degenerated_s(edge) and not BRep_Tool.IsClosed_s(edge, face)
            ]
            for face in faces
        ]
        self._corner_of: dict[int, int] = {}
        self._ends_at: dict[int, list[int]] = {}
        for number in sorted({number for numbers in self.of_face for number in numbers}):
            edge = self.edges[number]
            for end, vertex in enumerate((TopExp.FirstVertex_s(edge), TopExp.LastVertex_s(edge)), 2 * number):
                self._corner_of[end] = corner = corners.Add(vertex)
                self._ends_at.setdefault(corner, []).append(end)
        self._curves: dict[int, _Curve] = {}

    def curve(self, number: int) -> _Curve:
        if number not in self._curves:
            self._curves[number] = _Curve(self.edges[number])
        return self._curves[number]

    def is_closed(self, chain: list[int]) -> bool:
        return self._corner_of[chain[0]] == self._corner_of[chain[-1] ^ 1]

    def extended(self, chain: list[int], tangent: bool) -> list[int]:
        """A chain is the ends at which its edges are entered."""
        while not self.is_closed(chain):
            last, used = self.curve(chain[-1] // 2), {end // 2 for end in chain}
            heading = -last.leaving(~chain[-1] & 1)
            meeting = [end for end in self._ends_at[self._corner_of[chain[-1] ^ 1]] if end // 2 not in used]
            smooth = [end for end in meeting if self.curve(end // 2).leaving(end & 1) @ heading > _TANGENT]
            # Exporters cut circles in halves, so a circle runs on through a junction. A line stops at one.
            runs_on = tangent or len(meeting) == 1 or isinstance(last.shape, Circle)
            same = [end for end in smooth if runs_on and last.continues(self.curve(end // 2))]
            if not (following := same or (smooth if tangent else [])):
                break
            chain = [*chain, following[0]]
        return chain


@lru_cache(maxsize=16)
def _network(brep: bytes) -> _Network:
    return _Network(brep)


def stored_edges(brep: bytes) -> list[TopoDS_Edge]:
    """In the order that `Edge.cad_edges` counts them."""
    return _network(brep).edges


def exact_edge(brep: bytes, face: int, point: Vector, *, tangent: bool) -> Edge | None:
    """The face's edge nearest to the point, with those that continue it; None if the face has no edge."""
    network = _network(brep)
    lines = [network.curve(number).points for number in network.of_face[face]]
    if not lines:
        return None
    sides = np.concatenate([np.stack([line[:-1], line[1:], line[1:]], axis=1) for line in lines])
    owners = np.repeat(network.of_face[face], [len(line) - 1 for line in lines])
    seed = int(owners[norms(nearest_weights(sides, np.broadcast_to(point, (len(sides), 3)))[1] - point).argmin()])
    chain = network.extended([end ^ 1 for end in reversed(network.extended([2 * seed], tangent))], tangent)
    curves = [network.curve(end // 2) for end in chain]
    runs = [curve.points[::-1] if end & 1 else curve.points for end, curve in zip(chain, curves, strict=True)]
    reached = np.cumsum([curve.length for curve in curves])
    length = float(reached[-1])
    middle = int(reached.searchsorted(length / 2))
    beyond = float(reached[middle]) - length / 2
    midpoint = curves[middle].point_at(beyond if chain[middle] & 1 else curves[middle].length - beyond)
    points = without_collinear(np.concatenate([runs[0][:1], *(run[1:] for run in runs)]), 1e-9 * length)
    shape = curves[0].shape if all(curves[0].continues(curve) for curve in curves) else None
    if isinstance(shape, Line):
        shape = Line(midpoint, shape.axis)
    return Edge(points, network.is_closed(chain), length, midpoint, shape, tuple(end // 2 for end in chain))
