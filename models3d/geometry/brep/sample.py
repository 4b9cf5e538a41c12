"""The sample assembly: an electronics enclosure, with its board and four screws. Lengths are in millimetres."""

import math
import sys
from collections.abc import Callable
from pathlib import Path

from OCP.BRepAlgoAPI import BRepAlgoAPI_BooleanOperation, BRepAlgoAPI_Cut, BRepAlgoAPI_Fuse
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeFace,
    BRepBuilderAPI_MakePolygon,
    BRepBuilderAPI_MakeWire,
)
from OCP.BRepFilletAPI import BRepFilletAPI_MakeFillet
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakePrism
from OCP.collections import List_TopoDS_Shape
from OCP.GC import GC_MakeArcOfCircle
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt, gp_Trsf, gp_Vec
from OCP.TopAbs import TopAbs_EDGE, TopAbs_SOLID
from OCP.TopoDS import TopoDS, TopoDS_Shape

from models3d.geometry.brep.authoring import Document
from models3d.geometry.brep.shapes import loose_bounds, subshapes

Point = tuple[float, float, float]

_LENGTH, _WIDTH, _HEIGHT = 96, 64, 24
_CORNER_RADIUS = 8
_WALL = 2.4
_LID = 3
_BOARD_LEVEL, _BOARD = 7, 1.6
_SCREWS = [(x, y) for x in (-39, 39) for y in (-23, 23)]
_STANDOFFS = [(x, y) for x in (-27, 27) for y in (-19, 19)]
_PORT_LEVEL = _BOARD_LEVEL + _BOARD + 1.6


def write_sample(path: Path, *, revised: bool = False) -> None:
    """The revision widens the lid's small hole from 5 to 6.6, and its button hole from 12 to 14."""
    document = Document()
    here = gp_Trsf()
    top = _BOARD_LEVEL + _BOARD
    board = [
        document.part("board", _board(), (0.25, 0.45, 0.36, 1)),
        document.part("processor", _block((14, 14, 1.6), (8, 0, top)), (0.18, 0.19, 0.21, 1)),
        document.part("USB socket", _socket(), (0.74, 0.75, 0.77, 1)),
    ]
    components = [
        document.part("base", _base(), (0.36, 0.44, 0.53, 1)),
        document.part("lid", _lid(6.6, 14) if revised else _lid(5, 12), (0.80, 0.81, 0.80, 1)),
        document.assembly("electronics", [(part, here) for part in board]),
    ]
    enclosure = document.assembly("enclosure", [(component, here) for component in components])
    screw = document.part("M4 screw", _screw(), (0.30, 0.31, 0.33, 1))
    for x, y in _SCREWS:
        placement = gp_Trsf()
        placement.SetTranslation(gp_Vec(x, y, _HEIGHT + _LID))
        document.place(enclosure, screw, placement)
    document.write_step(path)


def _base() -> TopoDS_Shape:
    outside = _rim_rounded(_rounded(_block((_LENGTH, _WIDTH, _HEIGHT), (0, 0, 0)), _CORNER_RADIUS), 0, 2)
    cavity = _block((_LENGTH - 2 * _WALL, _WIDTH - 2 * _WALL, _HEIGHT), (0, 0, _WALL))
    shell = _cut(outside, [_rounded(cavity, _CORNER_RADIUS - _WALL)])
    bosses = [_rod(9, _HEIGHT - _WALL, (x, y, _WALL)) for x, y in _SCREWS]
    standoffs = [_rod(6, _BOARD_LEVEL - _WALL, (x, y, _WALL)) for x, y in _STANDOFFS]
    holes = [_rod(4, 14, (x, y, _HEIGHT - 14)) for x, y in _SCREWS]
    holes += [_rod(2.5, 4, (x, y, _BOARD_LEVEL - 4)) for x, y in _STANDOFFS]
    port = _slot(13, 6, 2 * _WALL, (-10, -_WIDTH / 2 - 1, _PORT_LEVEL), along=(1, 0, 0), through=(0, 1, 0))
    cable = _rod(8, 2 * _WALL, (_LENGTH / 2 - _WALL - 1, 0, 14), (1, 0, 0))
    return _cut(_fuse(shell, bosses + standoffs), [*holes, port, cable])


def _lid(stud_diameter: float, button_diameter: float) -> TopoDS_Shape:
    plate = _rounded(_block((_LENGTH, _WIDTH, _LID), (0, 0, _HEIGHT)), _CORNER_RADIUS)
    holes = [_rod(4.5, _LID, (x, y, _HEIGHT)) for x, y in _SCREWS]
    vents = [_slot(32, 3, _LID, (x, 0, _HEIGHT), along=(0, 1, 0), through=(0, 0, 1)) for x in range(-4, 27, 6)]
    button = _rod(button_diameter, _LID, (-22, 10, _HEIGHT))
    stud = _rod(stud_diameter, _LID, (-22, -14, _HEIGHT))
    return _cut(_rim_rounded(plate, _HEIGHT + _LID, 1.2), [*holes, *vents, button, stud])


def _board() -> TopoDS_Shape:
    plate = _rounded(_block((64, 56, _BOARD), (0, 0, _BOARD_LEVEL)), 3)
    return _cut(plate, [_rod(3.2, _BOARD, (x, y, _BOARD_LEVEL)) for x, y in _STANDOFFS])


def _socket() -> TopoDS_Shape:
    mouth = (-10, -_WIDTH / 2 + 1, _PORT_LEVEL)
    outside = _slot(9, 3.2, 9, mouth, along=(1, 0, 0), through=(0, 1, 0))
    return _cut(outside, [_slot(8.3, 2.5, 7, mouth, along=(1, 0, 0), through=(0, 1, 0))])


def _screw() -> TopoDS_Shape:
    """The underside of its head is at the origin."""
    head = _rim_rounded(_rod(7.6, 2.8, (0, 0, 0)), 2.8, 1)
    corner = 3 / math.sqrt(3)
    hexagon = BRepBuilderAPI_MakePolygon()
    for side in range(6):
        hexagon.Add(gp_Pnt(corner * math.cos(side * math.pi / 3), corner * math.sin(side * math.pi / 3), 0.8))
    hexagon.Close()
    socket = BRepPrimAPI_MakePrism(BRepBuilderAPI_MakeFace(hexagon.Wire()).Face(), gp_Vec(0, 0, 3)).Shape()
    return _cut(_fuse(head, [_rod(4, 14, (0, 0, -14))]), [socket])


def _block(size: Point, bottom_centre: Point) -> TopoDS_Shape:
    x, y, z = bottom_centre
    return BRepPrimAPI_MakeBox(gp_Pnt(x - size[0] / 2, y - size[1] / 2, z), *size).Shape()


def _rod(diameter: float, length: float, start: Point, axis: Point = (0, 0, 1)) -> TopoDS_Shape:
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*start), gp_Dir(*axis)), diameter / 2, length).Shape()


def _slot(length: float, width: float, depth: float, centre: Point, along: Point, through: Point) -> TopoDS_Shape:
    def at(forward: float, sideways: float) -> gp_Pnt:
        offset = gp_Vec(*along) * forward + gp_Vec(*through).Crossed(gp_Vec(*along)) * sideways
        return gp_Pnt(*centre).Translated(offset)

    straight, radius = (length - width) / 2, width / 2
    outline = BRepBuilderAPI_MakeWire()
    for side in (1, -1):
        start, end = at(side * straight, -side * radius), at(side * straight, side * radius)
        outline.Add(BRepBuilderAPI_MakeEdge(GC_MakeArcOfCircle(start, at(side * length / 2, 0), end).Value()).Edge())
        outline.Add(BRepBuilderAPI_MakeEdge(end, at(-side * straight, side * radius)).Edge())
    return BRepPrimAPI_MakePrism(BRepBuilderAPI_MakeFace(outline.Wire()).Face(), gp_Vec(*through) * depth).Shape()


def _rounded(shape: TopoDS_Shape, radius: float) -> TopoDS_Shape:
    """With its upright edges rounded."""
    return _filleted(shape, radius, lambda low, high: high - low > 1)


def _rim_rounded(shape: TopoDS_Shape, level: float, radius: float) -> TopoDS_Shape:
    return _filleted(shape, radius, lambda low, high: abs(low - level) + abs(high - level) < 0.01)


def _filleted(shape: TopoDS_Shape, radius: float, by_heights: Callable[[float, float], bool]) -> TopoDS_Shape:
    fillet = BRepFilletAPI_MakeFillet(shape)
    for edge in subshapes(shape, TopAbs_EDGE):
        if by_heights(*loose_bounds(edge)[:, 2]):
            fillet.Add(radius, TopoDS.Edge(edge))
    return fillet.Shape()


def _cut(shape: TopoDS_Shape, tools: list[TopoDS_Shape]) -> TopoDS_Shape:
    return _combined(BRepAlgoAPI_Cut(), shape, tools)


def _fuse(shape: TopoDS_Shape, tools: list[TopoDS_Shape]) -> TopoDS_Shape:
    return _combined(BRepAlgoAPI_Fuse(), shape, tools)


def _combined(operation: BRepAlgoAPI_BooleanOperation, shape: TopoDS_Shape, tools: list[TopoDS_Shape]) -> TopoDS_Shape:
    arguments, others = List_TopoDS_Shape(), List_TopoDS_Shape()
    arguments.Append(shape)
    for tool in tools:
        others.Append(tool)
    operation.SetArguments(arguments)
    operation.SetTools(others)
    operation.Build()
    return subshapes(operation.Shape(), TopAbs_SOLID)[0]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    # Written once: a STEP file holds its date, so writing it again would make another version.
    for name in ("enclosure.step", "enclosure-revised.step"):
        if not (folder / name).exists():
            write_sample(folder / f".{name}", revised="revised" in name)
            (folder / f".{name}").replace(folder / name)
