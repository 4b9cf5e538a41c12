"""What a file's numbers mean: its units and up axis. Declaring them never changes a number."""

import math
from collections.abc import Sequence

from meshcue.contract.files.formats import FORMATS, MILLIMETRES, Units
from meshcue.contract.notices import Notice
from meshcue.contract.versions import FrameInput
from reviews.models import Project, VersionFile

# Millimetres. Most things over 10 m in a format that only assumes its units are parts drawn in mm and read as metres.
_PLAUSIBLE_IF_ASSUMED = (0.5, 10_000)
_PLAUSIBLE_IF_STATED = (0.05, 100_000)
_TYPICAL = 100


def millimetres(file: VersionFile) -> float | None:
    """In one of the file's units."""
    return next((factor for units, factor in MILLIMETRES.items() if units == file.units), None)


def longest_side(file: VersionFile) -> float:
    low, high = file.artifact.bounds
    return float(max(end - start for start, end in zip(low, high, strict=True)))


def assume(file: VersionFile, project: Project | None) -> None:
    """What the project remembers for the format, else what the format says."""
    file_format = FORMATS[file.artifact.format]
    remembered = project.frames.get(file_format.reader, {}) if project else {}
    file.units = remembered.get("units", file_format.units)
    file.units_declared = "units" in remembered
    file.up = remembered.get("up", file_format.up)


def inherit(file: VersionFile, parent_files: Sequence[VersionFile]) -> list[Notice]:
    """A unitless file of about its parent's size takes the parent's units."""
    if file.units != "unspecified" or file.units_declared:
        return []
    for earlier in sorted(parent_files, key=lambda earlier: earlier.unnamed_part != file.unnamed_part):
        if millimetres(earlier) and longest_side(earlier) / 2 <= longest_side(file) <= longest_side(earlier) * 2:
            file.units = earlier.units
            message = f"{file.name} has no units. It is about the size of {earlier.name}, so it takes {file.units}."
            return [Notice(code="UNITS_INHERITED", message=message, file=file.name)]
    return []


def declare(files: Sequence[VersionFile], frame: FrameInput, project: Project | None) -> list[Notice]:
    """Changes `files` and the project's memory, and saves neither."""
    notices = []
    for file in files:
        file_format = FORMATS[file.artifact.format]
        declared: dict[str, str] = {}
        if frame.up:
            file.up = declared["up"] = frame.up
        if frame.units and not file_format.states_units:
            file.units = declared["units"] = frame.units
            file.units_declared = True
        elif frame.units and frame.units != file.units:
            message = f"{file.name} states its own units and was converted to {file.units}; `units` does not apply."
            notices.append(Notice(code="UNITS_STATED", message=message, file=file.name))
        if project and declared:
            project.frames.setdefault(file_format.reader, {}).update(declared)
    return notices


def notices(files: Sequence[VersionFile], *, just_declared: bool = False) -> list[Notice]:
    """From import, and about implausible sizes. Declared units are doubted once, in the answer to declaring them."""
    found = []
    for file in files:
        found += [Notice.model_validate(notice | {"file": file.name}) for notice in file.artifact.notices]
        if just_declared or not file.units_declared:
            found += _size_notice(file)
    return found


def _size_notice(file: VersionFile) -> list[Notice]:
    factor, side = millimetres(file), longest_side(file)
    stated = FORMATS[file.artifact.format].states_units
    smallest, largest = _PLAUSIBLE_IF_STATED if stated else _PLAUSIBLE_IF_ASSUMED
    if not factor and 0 < side < smallest:
        message = f"{file.name} has no units and is only {side:.3g} across. If those are metres, declare them as m."
        return [Notice(code="TINY_WITHOUT_UNITS", message=message, file=file.name, suggested_units="m")]
    if not factor or not side or smallest <= side * factor < largest:
        return []
    size = f"{side * factor / 1000:.4g} m" if side * factor >= largest else f"{side * factor:.3g} mm"
    metric: tuple[Units, ...] = ("mm", "m")
    likely = min(metric, key=lambda units: abs(math.log(side * MILLIMETRES[units] / _TYPICAL)))
    if stated or likely == file.units:
        message = f"{file.name} is {size} across. If that is wrong, check the units that it was exported in."
        return [Notice(code="IMPLAUSIBLE_SIZE", message=message, file=file.name)]
    message = f"{file.name} is {size} across. If it should be {side:.4g} {likely}, declare its units as {likely}."
    if not file.units_declared:
        message += f" If that size is right, declare them as {file.units}."
    return [Notice(code="IMPLAUSIBLE_SIZE", message=message, file=file.name, suggested_units=likely)]
