"""A parsed STEP file: its entities, and the shapes that OCCT builds from them.

This uses OCCT's plain reader, which never opens a file. Its document reader would follow external references to any
path, and takes time quadratic in the number of instances.

The bindings turn an entity into a null handle wherever OCCT takes a `Standard_Transient`, so the model's graph and its
look-ups by entity are of no use: entities are reached through their own fields.
"""

import io
from collections.abc import Mapping
from typing import Any

from OCP.collections import DataMap_TCollection_AsciiString_TCollection_AsciiString as Settings
from OCP.collections import HArray1_StepRepr_RepresentationItem, HSequence_Standard_Transient
from OCP.IFSelect import IFSelect_RetDone
from OCP.STEPConstruct import STEPConstruct
from OCP.STEPControl import STEPControl_Reader
from OCP.StepShape import StepShape_ShapeRepresentation
from OCP.TCollection import TCollection_AsciiString
from OCP.TopoDS import TopoDS_Shape

from meshcue.contract.files.text import as_utf8
from meshcue.contract.notices import Notice
from models3d.geometry.brep.step.damage import damage_notices
from models3d.geometry.refusals import malformed

_UNKNOWN_SCRIPT = Notice(
    code="NAME_ENCODING",
    message="Some names are in a local code page that the file does not state, and may show wrongly. "
    "Export it with Unicode names to keep them.",
)
_HIGH_BYTES_ALIKE = bytes(range(128)) + b"\xff" * 128

Entity = Any
"""An instance of one of OCP's Step classes. The same entity is the same object for as long as it is held."""


class StepFile:
    def __init__(self, data: bytes) -> None:
        # ISO 10303-21 lets a line end anywhere, even inside a name or a number, and has no use for tabs.
        text = as_utf8(data).replace(b"\n", b"").replace(b"\t", b"")
        if b"END-ISO-10303-21" not in text:
            raise malformed("The STEP file is cut off: it does not end with END-ISO-10303-21.")
        self.notices: list[Notice] = []
        try:
            text.decode()
        except UnicodeDecodeError:
            # Words in Latin script do not have four accented letters in a row.
            if b"\xff" * 4 in text.translate(_HIGH_BYTES_ALIKE):
                self.notices.append(_UNKNOWN_SCRIPT)
            text = text.decode("latin-1").encode()
        self._reader = STEPControl_Reader()
        if self._reader.ReadStream("model", io.BytesIO(text)) != IFSelect_RetDone:
            raise malformed("It is not valid STEP: its text breaks the syntax of ISO 10303-21.")
        self._reader.SetSystemLengthUnit(1.0)
        self._model = self._reader.StepModel()
        self.notices += damage_notices(self._model, text)
        self._process: Any = None

    def all(self, kind: type[Entity]) -> list[Entity]:
        entities = self._sequence_of(kind)
        return [entities.Value(index) for index in range(1, entities.Length() + 1)]

    def build(self, items: Mapping[Entity, list[Entity]]) -> None:
        """Builds the shapes of just these items, which are listed by their representation."""
        # OCCT would unfold mapped items itself, and spend time on curves that are not drawn.
        listed = {representation: representation.Items() for representation in items}
        for representation, wanted in items.items():
            kept = HArray1_StepRepr_RepresentationItem(1, len(wanted))
            for index, item in enumerate(wanted, 1):
                kept.SetValue(index, item)
            representation.SetItems(kept)
        representations = self._sequence_of(StepShape_ShapeRepresentation)
        for index in range(representations.Length(), 0, -1):
            if representations.Value(index) not in items:
                representations.Remove(index)
        self._lighten_healing()
        self._reader.TransferList(representations)
        self._process = self._reader.WS().TransferReader().TransientProcess()
        for representation, all_items in listed.items():
            representation.SetItems(all_items)

    def shape_of(self, item: Entity) -> TopoDS_Shape | None:
        """What `build` made of a body or a face, in millimetres."""
        shape = STEPConstruct.FindShape_s(self._process, item)
        return None if shape.IsNull() else shape

    def _lighten_healing(self) -> None:
        """Looking for crossed edges is a fifth of the work. A body whose faces then fail to mesh is healed in full."""
        # The first transfer, even of nothing, fills in the format's own settings.
        self._reader.TransferList(HSequence_Standard_Transient())
        settings = Settings(self._reader.GetShapeFixParameters())
        for mode in ("FixSelfIntersectionMode", "FixIntersectingWiresMode", "FixNotchedEdgesMode"):
            settings.Bind(TCollection_AsciiString(f"FixShape.{mode}"), TCollection_AsciiString("0"))
        self._reader.SetShapeFixParameters(settings)

    def _sequence_of(self, kind: type[Entity]) -> Any:
        entities = self._model.Entities()
        entities.SelectType(kind.get_type_descriptor_s(), True)
        return entities.Content()


def text_of(string: Entity) -> str:
    return "" if string is None else str(string.ToCString())


def values_of(array: Entity) -> list[Entity]:
    """The entities in a list-valued field, without those that the file fails to define."""
    if array is None:
        return []
    return [value for index in range(array.Lower(), array.Upper() + 1) if (value := array.Value(index)) is not None]


def choices_of(array: Entity) -> list[Entity]:
    """As `values_of`, for a list whose type is a choice of several."""
    return [value for choice in values_of(array) if (value := choice.Value()) is not None]
