"""Missing and damaged files, with the versions that need them and the way to get each back."""

from collections.abc import Callable
from dataclasses import dataclass

from meshcue.keeping import references
from meshcue.keeping.references import Use
from models3d.integrity import Fault
from models3d.models import Artifact
from models3d.stores import kinds
from models3d.tasks import importing

_FROM_BACKUP = "`meshcue restore --mend BACKUP`"


@dataclass(frozen=True)
class FaultyFile:
    key: str
    fault: Fault
    name: str
    versions: dict[str, list[str]]
    """By project."""
    next: str

    def __str__(self) -> str:
        where = "; ".join(f"{project} {', '.join(names)}" for project, names in self.versions.items())
        return f"{self.name} ({self.key[:24]}…) is {self.fault}, in {where}. {self.next}"


def find(fault_of: Callable[[str], Fault | None]) -> tuple[int, list[FaultyFile]]:
    """How many files the projects need, and the faulty ones."""
    keys = sorted({use.key for use in references.uses()})
    faults = {key: fault for key in keys if (fault := fault_of(key))}
    affected: dict[str, list[Use]] = {}
    # Read again, which also leaves out the files of a project that was deleted meanwhile.
    for use in references.uses() if faults else ():
        if use.key in faults:
            affected.setdefault(use.key, []).append(use)
    return len(keys), [_described(key, faults[key], uses) for key, uses in sorted(affected.items())]


def _described(key: str, fault: Fault, uses: list[Use]) -> FaultyFile:
    versions: dict[str, list[str]] = {}
    for project, version in dict.fromkeys((use.project, use.version) for use in uses):
        versions.setdefault(project, []).append(version)
    return FaultyFile(key, fault, uses[0].name, versions, _remedy(key, uses[0].name))


def _remedy(key: str, name: str) -> str:
    kind = kinds.kind_of(key)
    if kind == "attachments":
        return f"Run {_FROM_BACKUP}, or attach the same picture to any mark."
    if kind == "artifacts":
        artifact = Artifact.objects.get(pk=key.removeprefix("artifacts/").removesuffix(".npz"))
        if importing.stored_source(name, artifact.sha256, artifact.sidecars).artifact != artifact.key:
            return f"Run {_FROM_BACKUP}. Another release made these triangles, and this one would make others."
    return f"Publish the same file again (`meshcue precheck` does so without making a version), or run {_FROM_BACKUP}."
