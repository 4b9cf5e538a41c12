"""Stating a requirement, and judging it on a version."""

from typing import Any

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.readings import readings_of
from meshcue.contract.feedback.requirements import Requirement, RequirementInput, Verdict
from meshcue.contract.feedback.threads import Carry
from meshcue.contract.files.formats import MILLIMETRES
from models3d.tasks.sides import Anchors

Stated = dict[str, Any]
"""As stored: a Requirement without what is measured."""

_FACTORS: dict[str, float] = {str(unit): factor for unit, factor in MILLIMETRES.items()}
_TOLERANCE_MILLIMETRES = 0.05
_TOLERANCE_DEGREES = 0.1
# Stored readings have six digits, so a value that meets its limit exactly may seem to miss it by this share.
_ROUNDING = 5e-6


def state(given: RequirementInput, anchors: Anchors, units: str, *, proposed: bool) -> Stated:
    """`units` are the marked file's."""
    stated: Stated = {"quantity": given.quantity, "proposed": proposed or None}
    if given.quantity == "keep":
        return stated
    if given.quantity not in (readings := readings_of(anchors)):
        remedy = f"Use one of: {', '.join([*readings, 'keep'])}. A `measure` mark has a distance, angle or clearance."
        raise MeshCueError(Code.INVALID_INPUT, f"This mark has no {given.quantity} to measure.", remedy)
    unit = "deg" if given.quantity == "angle" else given.unit or (units if units in _FACTORS else None)
    low, high = given.min, given.max
    if given.value is not None:
        length = rounding.significant(_TOLERANCE_MILLIMETRES / _FACTORS.get(unit or "", 1), 2)
        usual = _TOLERANCE_DEGREES if unit == "deg" else length
        # At most 1%, which also suits a tiny feature and a file whose units may be anything.
        tolerance = min(usual, given.value / 100 or usual) if given.tolerance is None else given.tolerance
        low, high = (rounding.significant(given.value + sign * tolerance, 9) for sign in (-1, 1))
        low = None if low < 0 else low
    return stated | {"target": given.value, "min": low, "max": high, "unit": unit}


def judge(stated: Stated, anchors: Anchors | None, carry: Carry | None, units: str, marked_units: str) -> Requirement:
    """`units` are those of the file that `anchors` lie in, and `marked_units` those of the file that was marked."""
    requirement = Requirement.model_validate(stated | {"verdict": "unknown"})

    def judged(verdict: Verdict, **fields: Any) -> Requirement:
        return requirement.model_copy(update={"verdict": verdict, **fields})

    if anchors is None:
        return judged("unknown", why="The mark is lost.")
    if requirement.quantity == "keep":
        # An unchanged face has a text only when the wall behind it has changed.
        kept = carry is None or carry.with_model or (carry.status == "unchanged" and not carry.text)
        return judged("pass" if kept else "fail")
    if (reading := readings_of(anchors).get(requirement.quantity)) is None:
        return judged("unknown", why=f"What the mark is on has no {requirement.quantity} now.")
    unit = requirement.unit or (marked_units if marked_units in _FACTORS else None)
    if unit != "deg" and (unit in _FACTORS) != (units in _FACTORS):
        return judged("unknown", why="The units are not known: `declare` them.")
    scale = _FACTORS[units] / _FACTORS[unit] if unit in _FACTORS else 1
    value, doubt = reading.value * scale, reading.uncertainty * scale
    slack = abs(value) * _ROUNDING
    low = -float("inf") if requirement.min is None else requirement.min - slack
    high = float("inf") if requirement.max is None else requirement.max + slack
    measured = {"value": rounding.significant(value), "unit": unit}
    if low <= value - doubt and value + doubt <= high:
        return judged("pass", **measured)
    if value + doubt < low or value - doubt > high:
        return judged("fail", **measured)
    return judged("unknown", why=f"The mesh is too coarse to tell: it is good to ±{doubt:.2g}.", **measured)
