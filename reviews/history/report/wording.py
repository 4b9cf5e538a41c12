"""A mark's facts as short phrases, for the formats that people read."""

from meshcue.contract.feedback.extents import MeasuredThing
from meshcue.contract.feedback.marks import Mark
from meshcue.contract.feedback.requirements import Requirement
from meshcue.contract.feedback.threads import Carry
from meshcue.contract.versions import ModelFile
from reviews.history.report.document import Report

# XML cannot hold these even as references, and elsewhere they vanish. Unicode has a picture of each control character.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"} | {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


def visible(text: str) -> str:
    return text.translate(_VISIBLE)


def file_of(report: Report, mark: Mark) -> ModelFile:
    files = next(version for version in report.versions if version.name == mark.version).model.files
    return next((file for file in files if file.name == mark.file), files[0])


def subject(mark: Mark, units: str) -> str:
    """What is marked, besides the part."""
    if mark.measure:
        lengths = ("center_distance", "distance", "diameter", "radius", "length", "thickness")
        found = [(name, value) for name in lengths if (value := getattr(mark.measure, name)) is not None]
        # Between flat faces the two distances are one.
        found = found[1:] if mark.measure.center_distance == mark.measure.distance is not None else found
        told = [f"{name.replace('_', ' ')} {_amount(value, units)}" for name, value in found]
        told += [f"angle {_amount(mark.measure.angle, 'deg')}"] if mark.measure.angle is not None else []
        between = f" from {_end(mark.measure.a)} to {_end(mark.measure.b)}" if mark.measure.b else ""
        return (", ".join(told) or "measurement") + between
    if mark.arrow:
        return f"move by {_amount(mark.arrow.distance, mark.arrow.unit or units)}"
    if mark.edge:
        return f"{mark.edge.shape} edge, {_amount(mark.edge.length, units)} long"
    if mark.kind == "part":
        return "whole part"
    feature = mark.feature.text if mark.feature else ""
    return feature if mark.kind == "pin" else " on ".join(filter(None, [mark.kind, feature]))


def _end(thing: MeasuredThing) -> str:
    """Only features, edges and elements have a text."""
    if thing.sort == "part" and thing.part:
        return thing.part
    return thing.text or {"vertex": "corner", "center": "centre"}.get(thing.sort, thing.sort)


def position(mark: Mark, units: str) -> str:
    # Three decimals would show nothing of a small part in metres.
    x, y, z = (f"{round(value, 3 if units == 'mm' else 6) + 0.0:.12g}" for value in mark.point)
    return f"{x}, {y}, {z} {'' if units == 'unspecified' else units}".strip()


def asked(requirement: Requirement) -> str:
    low, high, unit = requirement.min, requirement.max, requirement.unit
    if low is not None and high is not None:
        wanted = f"{requirement.quantity} {low:.9g} to {_amount(high, unit)}"
    elif low is not None:
        wanted = f"{requirement.quantity} at least {_amount(low, unit)}"
    else:
        wanted = "keep as it is" if high is None else f"{requirement.quantity} at most {_amount(high, unit)}"
    return f"{wanted} (proposed)" if requirement.proposed else wanted


def measured(requirement: Requirement) -> str:
    value = "" if requirement.value is None else f"measured {_amount(requirement.value, requirement.unit)}"
    return ". ".join(filter(None, [value, requirement.why]))


def judged(requirement: Requirement) -> str:
    return ", ".join(filter(None, [asked(requirement), requirement.verdict, measured(requirement)]))


def outcome(carry: Carry) -> str:
    """A spot that stayed has a text if its wall changed, and "unchanged" would deny that."""
    return "changed" if carry.status == "unchanged" and carry.text else carry.status


def fate(carry: Carry) -> str:
    status = outcome(carry) + (f", placed by {carry.placed_by}" if carry.placed_by else "")
    return f"{status}: {carry.text}" if carry.text else status


def _amount(value: float, unit: str | None) -> str:
    return f"{value:.9g}" + {None: "", "unspecified": "", "deg": "°"}.get(unit, f" {unit}")
