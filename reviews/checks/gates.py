"""A project's own profile and bed faces."""

import json
import math
from collections import Counter
from collections.abc import Sequence

from meshcue.contract import rounding
from meshcue.contract.message import Point
from meshcue.contract.operations.gate import GateInput
from meshcue.contract.quality.profiles import BUILT_IN, DEFAULT_BY_FORMAT, Overrides, Profile
from reviews.activity import events
from reviews.checks import profiles
from reviews.checks.case import Case
from reviews.models import Gate, Project, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import versions


def gate_of(project: Project) -> Gate:
    return Gate.objects.filter(project=project).first() or Gate(project=project)


def change(caller: Caller, gate: Gate, request: GateInput) -> None:
    before = gate.profile, gate.overrides, dict(gate.bed_faces)
    if request.profile:
        name = "" if request.profile.lower() == profiles.NONE else profiles.find(caller, request.profile).name
        gate.profile, gate.overrides = name, gate.overrides if name == gate.profile else {}
    if request.limits is not None:
        BUILT_IN["web"].overridden(request.limits)
        gate.overrides = request.limits
    if request.part_id is not None:
        files = versions.files_of(versions.find(gate.project, request.version))
        versions.file_with_part(files, request.part_id)
        key = _lasting_names(files)[request.part_id]
        gate.bed_faces.pop(key, None)
        if request.bed_face:
            largest = max(map(abs, request.bed_face))
            scaled = [value / largest for value in request.bed_face]
            gate.bed_faces[key] = rounding.direction(value / math.hypot(*scaled) for value in scaled)
    if before != (gate.profile, gate.overrides, gate.bed_faces):
        gate.save()
        events.record(gate.project, "gated", caller)


def profile_for(
    caller: Caller, gate: Gate | None, files: Sequence[VersionFile], name: str | None, overrides: Overrides | None
) -> Profile:
    """The named one, else the project's, else one that suits the format. The project's limits go with its profile."""
    profile = profiles.find(
        caller, name or (gate and gate.profile) or DEFAULT_BY_FORMAT.get(files[0].artifact.format, "web")
    )
    if gate and gate.overrides and gate.profile in ("", profile.name):
        profile = profile.overridden(gate.overrides)
    return profile.overridden(overrides) if overrides else profile


def case_of(gate: Gate | None, version: Version | None, files: Sequence[VersionFile], profile: Profile) -> Case:
    return Case(version, files, profile, bed_faces(gate, files) if gate else {})


def bed_faces(gate: Gate, files: Sequence[VersionFile]) -> dict[int, Point]:
    names = _lasting_names(files) if gate.bed_faces else []
    return {part_id: tuple(gate.bed_faces[name]) for part_id, name in enumerate(names) if name in gate.bed_faces}


def _lasting_names(files: Sequence[VersionFile]) -> list[str]:
    """By part id: its name, and which of that name it is. A version's only part is the same part whatever its name."""
    names = [name or file.unnamed_part for file in files for name in file.artifact.parts.values_list("name", flat=True)]
    if len(names) == 1:
        return [""]
    seen: Counter[str] = Counter()
    lasting = []
    for name in names:
        seen[name] += 1
        lasting.append(json.dumps([name, seen[name]]))
    return lasting
