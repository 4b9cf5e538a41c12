"""An IGES file as an assembly. Its loose faces are sewn, so that a closed skin has an inside and an outside."""

import math
import tempfile
from pathlib import Path

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepBuilderAPI import BRepBuilderAPI_Sewing
from OCP.IFSelect import IFSelect_RetDone
from OCP.IGESCAFControl import IGESCAFControl_Reader
from OCP.IGESGeom import IGESGeom_BoundedSurface, IGESGeom_BSplineSurface, IGESGeom_TrimmedSurface
from OCP.IGESSolid import IGESSolid_Face
from OCP.Quantity import Quantity_ColorRGBA, Quantity_TOC_sRGB
from OCP.ShapeAnalysis import ShapeAnalysis_ShapeTolerance
from OCP.ShapeFix import ShapeFix_Solid
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_ChildIterator
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_COMPOUND, TopAbs_SHELL
from OCP.TopoDS import TopoDS, TopoDS_Shape
from OCP.XCAFDoc import XCAFDoc_ColorGen, XCAFDoc_ColorSurf, XCAFDoc_ColorTool, XCAFDoc_DocumentTool, XCAFDoc_ShapeTool

from meshcue.contract.files.text import as_utf8
from models3d.geometry.brep.assembly import Body, Product
from models3d.geometry.brep.compounds import Labels, as_one_body, assembly_of
from models3d.geometry.brep.iges_records import checked_records
from models3d.geometry.brep.names import useful_name
from models3d.geometry.brep.shapes import ShapeKey, children_of, compound_of, face_keys, loose_bounds
from models3d.geometry.refusals import empty, malformed
from models3d.geometry.scene import Points

_FACES = (IGESGeom_TrimmedSurface, IGESGeom_BoundedSurface, IGESSolid_Face)
_SEWING_SHARE = 1e-5
"""Of the surfaces' diagonal: the widest gap that is closed, unless the file's own edges are less exact."""


def read_iges(data: bytes) -> Product:
    text = checked_records(as_utf8(data))
    reader = IGESCAFControl_Reader()
    # This reader takes only a path. It opens no other file: IGES's external references are not followed.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.igs")
        path.write_bytes(text)
        if reader.ReadFile(str(path)) != IFSelect_RetDone:
            raise malformed("It is not valid IGES: its records cannot be read.")
    document = TDocStd_Document(TCollection_ExtendedString("BinXCAF"))
    XCAFDoc_DocumentTool.SetLengthUnit_s(document, 0.001)
    reader.SetLayerMode(False)
    if not reader.Transfer(document) or reader.OneShape().IsNull():
        raise empty("It holds no geometry.")
    product = assembly_of(reader.OneShape(), _labels_of(document), _sewn)
    product.gaps += _lost_faces(reader)
    return product


def _labels_of(document: TDocStd_Document) -> Labels:
    labels = Labels()
    walk = TDF_ChildIterator(XCAFDoc_DocumentTool.ShapesLabel_s(document.Main()), True)
    while walk.More():
        label = walk.Value()
        walk.Next()
        shape = XCAFDoc_ShapeTool.GetShape_s(label)
        if shape.IsNull():
            continue
        name = TDataStd_Name()
        has_name = label.IsAttribute(name.ID()) and label.FindAttribute(name.ID(), name)
        if has_name and (text := useful_name(name.Get().ToExtString())):
            labels.names[ShapeKey(shape)] = text
        color = Quantity_ColorRGBA()
        if any(XCAFDoc_ColorTool.GetColor_s(label, kind, color) for kind in (XCAFDoc_ColorSurf, XCAFDoc_ColorGen)):
            red, green, blue = (round(value, 4) for value in color.GetRGB().Values(Quantity_TOC_sRGB))
            labels.colors[ShapeKey(shape)] = red, green, blue, 1.0
    return labels


def _sewn(surfaces: list[TopoDS_Shape], labels: Labels) -> list[Body]:
    loose = compound_of(surfaces)
    diagonal = math.dist(*loose_bounds(loose))
    stated = min(ShapeAnalysis_ShapeTolerance().Tolerance(loose, 0), 10 * _SEWING_SHARE * diagonal)
    sewing = BRepBuilderAPI_Sewing(max(_SEWING_SHARE * diagonal, stated, 1e-7))
    sewing.Add(loose)
    sewing.Perform()
    sewn = sewing.SewedShape()
    # Sewing drops faces narrower than its tolerance, and they must not go missing.
    if sewn.IsNull() or sewing.NbDeletedFaces():
        return as_one_body(surfaces, labels)
    colors = {}
    for surface in surfaces:
        for face in face_keys(surface):
            if color := labels.colors.get(face) or labels.colors.get(ShapeKey(surface)):
                colors.update(dict.fromkeys(face_keys(sewing.ModifiedSubShape(face.shape)), color))
    skins = list(children_of(sewn)) if sewn.ShapeType() == TopAbs_COMPOUND else [sewn]
    closed = [skin for skin in skins if skin.ShapeType() == TopAbs_SHELL and BRep_Tool.IsClosed_s(skin)]
    shapes = [ShapeFix_Solid().SolidFromShell(TopoDS.Shell(skin)) for skin in closed]
    if len(closed) < len(skins):
        shapes.append(compound_of(skin for skin in skins if skin not in closed))
    return [Body(shape, face_colors=colors) for shape in shapes]


def _lost_faces(reader: IGESCAFControl_Reader) -> list[Points]:
    """OCCT leaves out a face that it cannot build. A corner of its surface, if it has one, stands for its place."""
    process = reader.WS().TransferReader().TransientProcess()
    lost = []
    for index in range(1, process.NbMapped() + 1):
        entity = process.Mapped(index)
        if isinstance(entity, _FACES) and not process.MapItem(index).HasResult():
            lost.append(_point_of(entity.Surface()) * reader.IGESModel().GlobalSection().UnitValue())
    return lost


def _point_of(surface: object) -> Points:
    return np.array(surface.Pole(0, 0).Coord()) if isinstance(surface, IGESGeom_BSplineSurface) else np.zeros(3)
