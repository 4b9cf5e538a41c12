"""CAD files built in code: shapes from OCP, and STEP text for what its writer cannot say."""

import re
from contextlib import contextmanager

import numpy as np
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeCylinder
from OCP.BRepTools import BRepTools
from OCP.gp import gp_Ax1, gp_Ax2, gp_Dir, gp_Pnt, gp_Trsf, gp_Vec
from OCP.IGESCAFControl import IGESCAFControl_Writer
from OCP.IGESControl import IGESControl_Controller
from OCP.Interface import Interface_Static
from OCP.STEPCAFControl import STEPCAFControl_Controller

from models3d.geometry.brep.authoring import Document
from models3d.geometry.brep.kernel import silence


def box(x=10, y=20, z=30, at=(0, 0, 0)):
    return BRepPrimAPI_MakeBox(gp_Pnt(*at), x, y, z).Shape()


def cylinder(diameter, height, at=(0, 0, 0), axis=(0, 0, 1)):
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*at), gp_Dir(*axis)), diameter / 2, height).Shape()


def cut(shape, *tools):
    for tool in tools:
        shape = BRepAlgoAPI_Cut(shape, tool).Shape()
    return shape


def plate_with_hole(diameter=5, at=(0, 0, 0)):
    """40 x 20 x 6, with a through hole along Z at its centre."""
    return cut(box(40, 20, 6, at), cylinder(diameter, 6, (at[0] + 20, at[1] + 10, at[2])))


def moved(x=0, y=0, z=0, degrees=0, about=(0, 0, 1)):
    """A turn about the origin, then a shift."""
    placement = gp_Trsf()
    placement.SetRotation(gp_Ax1(gp_Pnt(), gp_Dir(*about)), np.radians(degrees))
    placement.SetTranslationPart(gp_Vec(x, y, z))
    return placement


@contextmanager
def writer_settings(settings):
    """OCCT's global options, such as {"write.step.unit": "INCH"}, for the length of the block."""
    STEPCAFControl_Controller.Init_s()
    IGESControl_Controller.Init_s()
    before = {name: Interface_Static.CVal_s(name) for name in settings}
    for name, value in settings.items():
        assert Interface_Static.SetCVal_s(name, value)
    try:
        yield
    finally:
        for name, value in before.items():
            Interface_Static.SetCVal_s(name, value)


def write_step(path, shape, name="part", color=None):
    document = Document()
    document.part(name, shape, color)
    document.write_step(path)
    return path


def write_tessellated_step(path, shape, name="part"):
    BRepMesh_IncrementalMesh(shape, 0.1)
    with writer_settings({"write.step.schema": "AP242DIS", "write.step.tessellated": "On"}):
        return write_step(path, shape, name)


def write_iges(path, shape, name="part", color=None):
    document = Document()
    document.part(name, shape, color)
    with silence():
        writer = IGESCAFControl_Writer()
        assert writer.Transfer(document.document)
        assert writer.Write(str(path))
    return path


def write_brep(path, shape):
    assert BRepTools.Write_s(shape, str(path))
    return path


class StepText:
    """Adds products to a one-part STEP file, in linear time. A product is its definition and its representation."""

    def __init__(self, path, shape=None, name="part"):
        self.path = path
        text = write_step(path, box() if shape is None else shape, name).read_text(encoding="utf-8")
        self._head, _, self._tail = text.rpartition("ENDSEC;")
        self._lines = []
        self._next = max(map(int, re.findall(r"#(\d+) =", text))) + 1
        self.part = self._find(r"PRODUCT_DEFINITION\("), self._find(r"\w*SHAPE_REPRESENTATION\(")
        self.context = self._find(r"\( GEOMETRIC_REPRESENTATION_CONTEXT\(3\)")
        self._product_contexts = self._find(r"PRODUCT_CONTEXT"), self._find(r"PRODUCT_DEFINITION_CONTEXT")
        self.origin = self.frame()

    def _find(self, pattern):
        return re.search(rf"(#\d+) = {pattern}", self._head)[1]

    def add(self, entity):
        self._lines.append(f"#{self._next} = {entity};\n")
        self._next += 1
        return f"#{self._next - 1}"

    def point(self, at):
        return self.add(f"CARTESIAN_POINT('',({','.join(f'{value:.6f}' for value in at)}))")

    def frame(self, at=(0, 0, 0)):
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},$,$)")

    def product(self, name, items=()):
        product = self.add(f"PRODUCT('{name}','{name}','',({self._product_contexts[0]}))")
        formation = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        definition = self.add(f"PRODUCT_DEFINITION('','',{formation},{self._product_contexts[1]})")
        representation = self.add(f"SHAPE_REPRESENTATION('',({','.join([self.origin, *items])}),{self.context})")
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{representation})")
        return definition, representation

    def external_product(self, name, file_name):
        product = self.product(name)
        kind = self.add("DOCUMENT_TYPE('geometry')")
        document = self.add(f"DOCUMENT_FILE('{file_name}','','',{kind},'',$)")
        self.add(f"APPLIED_DOCUMENT_REFERENCE({document},'',({product[0]}))")
        return product

    def usage(self, parent, child):
        return self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{parent[0]},{child[0]},$)")

    def place(self, parent, child, at=(0, 0, 0), parent_first=False):
        """Returns the relationship. `parent_first` lists its two sides backwards, as some exporters do."""
        order = -1 if parent_first else 1
        frames = ",".join([self.origin, self.frame(at)][::order])
        transformation = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{frames})")
        relationship = self.add(
            f"(REPRESENTATION_RELATIONSHIP('','',{','.join([child[1], parent[1]][::order])})"
            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{self.usage(parent, child)})")
        self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{shape})")
        return relationship

    def mapped(self, child, target):
        source = self.add(f"REPRESENTATION_MAP({self.origin},{child[1]})")
        return self.add(f"MAPPED_ITEM('',{source},{target})")

    def write(self):
        self.path.write_text(f"{self._head}{''.join(self._lines)}ENDSEC;{self._tail}", encoding="utf-8")
        return self.path


def write_instances(path, count, shape=None):
    """One part, placed `count` times on a 50 mm grid."""
    step = StepText(path, shape)
    top = step.product("top")
    for number in range(count):
        step.place(top, step.part, (50 * (number % 100), 50 * (number // 100), 0))
    return step.write()
