"""Damage in a STEP file's text. OCCT reads past it, and then leaves geometry out, hangs or crashes."""

import re
from typing import Any

from OCP import StepGeom, StepRepr, StepShape

from meshcue.contract.notices import Notice
from models3d.geometry.brep.kernel import NOT_FINITE
from models3d.geometry.refusals import malformed

_OVERFLOW = re.compile(rb"E(?<=[\d.]E)\+?(?:309|3[1-9]\d|[4-9]\d\d|[1-9]\d{3,})[,)]")
_NOT_A_NUMBER = re.compile(rb"[(,] *[-+]?(?:nan|inf|1\.#)", re.IGNORECASE)
_LOST_ENTITY = ("Unresolved Reference", "Undefined Parsing")
_UNCHECKED = (StepGeom.StepGeom_Line, StepGeom.StepGeom_Vector, StepRepr.StepRepr_DefinitionalRepresentation)
"""OCCT follows the references of these without looking whether they lead anywhere."""
_GEOMETRY = (
    *_UNCHECKED,
    StepGeom.StepGeom_GeometricRepresentationItem,
    StepShape.StepShape_TopologicalRepresentationItem,
    StepShape.StepShape_ContextDependentShapeRepresentation,
)
_DAMAGED = Notice(
    code="DAMAGED_ENTITIES",
    message="Some of the file's entities are damaged or of unknown kinds, so parts of the model may be missing. "
    "Export it again to be sure.",
)


def damage_notices(model: Any, text: bytes) -> list[Notice]:
    """Refuses a file whose geometry is built on entities that are not there."""
    lost = any(failure.startswith(_LOST_ENTITY) for failure in _failures(model.GlobalCheck(True)))
    if _OVERFLOW.search(text) or (lost and _NOT_A_NUMBER.search(text)):
        raise malformed(NOT_FINITE)
    reports = model.Redefineds().Content()
    broken = [report.Concerned() for report in map(reports.Value, range(1, reports.Length() + 1)) if _matters(report)]
    if any(lost or isinstance(entity, _UNCHECKED) for entity in broken):
        raise malformed("Its geometry refers to entities that are missing from the file or cannot be read.")
    return [_DAMAGED] if lost or broken else []


def _matters(report: Any) -> bool:
    entity = report.Concerned()
    is_geometry = isinstance(entity, _GEOMETRY)
    is_annotation = type(entity).__name__.startswith("StepVisual") and "Face" not in type(entity).__name__
    # Exporters often leave a name unset, which does no harm.
    return is_geometry and not is_annotation and any("String" not in failure for failure in _failures(report.Check()))


def _failures(check: Any) -> list[str]:
    # The template, since the filled-in message may quote bytes that are not text.
    return [check.CFail(number, False) for number in range(1, check.NbFails() + 1)]
