"""Writing named, coloured assemblies as STEP."""

from collections.abc import Iterable
from pathlib import Path

from OCP.gp import gp_Trsf
from OCP.IFSelect import IFSelect_RetDone
from OCP.Quantity import Quantity_Color, Quantity_ColorRGBA, Quantity_TOC_sRGB
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_Label
from OCP.TDocStd import TDocStd_Document
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS_Shape
from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_DocumentTool

from models3d.geometry.brep.assembly import Color
from models3d.geometry.brep.kernel import silence


class Document:
    """In millimetres."""

    def __init__(self) -> None:
        self.document = TDocStd_Document(TCollection_ExtendedString("BinXCAF"))
        XCAFDoc_DocumentTool.SetLengthUnit_s(self.document, 0.001)
        self.shapes = XCAFDoc_DocumentTool.ShapeTool_s(self.document.Main())
        self._colors = XCAFDoc_DocumentTool.ColorTool_s(self.document.Main())

    def part(self, name: str, shape: TopoDS_Shape, color: Color | None = None) -> TDF_Label:
        label = _named(self.shapes.AddShape(shape, False), name)
        if color:
            self.paint(label, color)
        return label

    def assembly(self, name: str, components: Iterable[tuple[TDF_Label, gp_Trsf]] = ()) -> TDF_Label:
        label = _named(self.shapes.NewShape(), name)
        for component, placement in components:
            self.place(label, component, placement)
        return label

    def place(self, assembly: TDF_Label, component: TDF_Label, placement: gp_Trsf) -> TDF_Label:
        return self.shapes.AddComponent(assembly, component, TopLoc_Location(placement))

    def paint(self, label: TDF_Label, color: Color) -> None:
        rgba = Quantity_ColorRGBA(Quantity_Color(*color[:3], Quantity_TOC_sRGB), color[3])
        self._colors.SetColor(label, rgba, XCAFDoc_ColorSurf)

    def write_step(self, path: Path) -> None:
        self.shapes.UpdateAssemblies()
        with silence():
            writer = STEPCAFControl_Writer()
            if not writer.Transfer(self.document) or writer.Write(str(path)) != IFSelect_RetDone:
                raise OSError(f"Could not write {path}")


def _named(label: TDF_Label, name: str) -> TDF_Label:
    TDataStd_Name.Set_s(label, TCollection_ExtendedString(name, True))
    return label
