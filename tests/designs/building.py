"""From a design to its shape, its files and the features that it has."""

from math import sqrt

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_Copy, BRepBuilderAPI_Transform
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.ShapeUpgrade import ShapeUpgrade_ShapeDivideClosed
from OCP.StlAPI import StlAPI_Writer
from OCP.TopLoc import TopLoc_Location

from models3d.geometry.brep.shapes import matrix_of
from models3d.geometry.importing import read_model
from models3d.geometry.source import Source
from tests.cad_builder import box, moved
from tests.designs.design import Expected
from tests.designs.details import DETAILS
from tests.designs.solids import chamfered, filleted


def build(design):
    """The posed shape, and its features in the block's frame."""
    length, width, thick = design.size
    shape, expected = _block(design)
    expected.append(Expected((length / 2, width - 3, -thick), "plane", axis=(0, 0, 1)))
    for detail in design.details:
        shape, more = DETAILS[detail.kind].make(shape, *detail.at, thick, **detail.sizes)
        expected += more
    if design.halves:
        divider = ShapeUpgrade_ShapeDivideClosed(shape)
        divider.Perform()
        shape = divider.Result()
    return BRepBuilderAPI_Transform(shape, _motion(design), True).Shape(), expected


def pose(design):
    """(4, 4): from the block's frame to the file's."""
    return matrix_of(TopLoc_Location(_motion(design)))


def _motion(design):
    return moved(*design.shift, design.degrees, design.about)


def _block(design):
    size, thick = design.edge_size, design.size[2]
    block, edge = box(*design.size, (0, 0, -thick)), (0, 0, -thick / 2)
    inset, corner = size * (1 - sqrt(1 / 2)), size * (1 - sqrt(1 / 3))
    fillet = Expected((inset, inset, edge[2]), "fillet", {"radius": size}, axis=(0, 0, 1))
    if design.edges == "fillet":
        return filleted(block, size, edge), [fillet]
    if design.edges == "rounded":
        return filleted(block, size), [fillet, Expected((corner, corner, -corner), "fillet", {"radius": size})]
    if design.edges == "chamfer":
        legs = {"size": size, "length": size, "angle": 45}
        return chamfered(block, size, edge), [Expected((size / 2, size / 2, edge[2]), "chamfer", legs)]
    return block, []


def write_stl(path, shape, sides=24, deflection=1.0):
    """With at least `sides` segments to a circle."""
    copy = BRepBuilderAPI_Copy(shape, True, False).Shape()
    # OCCT keeps a segment within half of the angle that it is given.
    BRepMesh_IncrementalMesh(copy, deflection, False, 4 * np.pi / sides + 1e-6)
    writer = StlAPI_Writer()
    writer.ASCIIMode = False
    assert writer.Write(copy, str(path))
    return path


def read(path):
    return read_model(Source(path.name, path))[1]
