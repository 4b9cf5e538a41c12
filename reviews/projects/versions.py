"""Finding, describing and switching versions."""

import hashlib
import zipfile
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.versions import Model, ModelFile, PublishedVersion
from models3d import store
from models3d.compiled import Compiled
from models3d.models import Artifact
from reviews.activity import events, presence
from reviews.drawing import stage
from reviews.models import Draft, Mark, Project, Source, Version, VersionFile
from reviews.people.callers import Caller
from reviews.sources import drafts

_named = Compiled(lambda project, name: Version.objects.filter(project=project, name=name))
_files = Compiled(lambda version: VersionFile.objects.filter(version=version).select_related("artifact"))


def find(project: Project, name: str | None) -> Version:
    """By name, else the active one."""
    if found := _named.first(project, name) if name else project.active:
        found.project = project
        return found
    raise _missing(project, name)


def require_visible(caller: Caller, project: Project, *names: str | None) -> None:
    """For every name that a caller gives. Someone else's unsent preview looks like a missing version."""
    for name in filter(None, names):
        if drafts.is_hidden(caller, project, name):
            raise _missing(project, name)


def _missing(project: Project, name: str | None) -> MeshCueError:
    public = project.versions.exclude(pk__in=drafts.unsent_previews(project))
    if not (latest := ", ".join(public.reverse().values_list("name", flat=True)[:20])):
        return MeshCueError(Code.NOT_FOUND, f"{project.slug} has no version yet.", "Publish one: `open` with a `file`.")
    return MeshCueError(Code.NOT_FOUND, f"{project.slug} has no version {name}.", f"Use one of: {latest}.")


def files_of(version: Version) -> list[VersionFile]:
    files = _files(version)
    for file in files:
        file.version = version
    return files


def file_named(files: Sequence[VersionFile], name: str) -> VersionFile:
    for file in files:
        if file.name == name:
            return file
    valid = ", ".join(file.name for file in files)
    raise MeshCueError(Code.INVALID_INPUT, f"This version has no file {name}.", f"Use one of: {valid}.")


def only_file(files: Sequence[VersionFile]) -> VersionFile:
    if len(files) > 1:
        remedy = f"Name a part, or add `file`: {', '.join(file.name for file in files)}."
        raise MeshCueError(Code.INVALID_INPUT, "This version has several files, each with its own frame.", remedy)
    return files[0]


def file_with_part(files: Sequence[VersionFile], part_id: int) -> VersionFile:
    for file in files:
        if 0 <= part_id - file.first_part_id < file.artifact.part_ids:
            return file
    last = files[-1].first_part_id + files[-1].artifact.part_ids - 1
    cause = f"This version has no part {part_id}."
    raise MeshCueError(Code.INVALID_INPUT, cause, f"Use an id from 0 to {last}; `describe` lists the parts.")


def shown(caller: Caller, project: Project) -> QuerySet[Version]:
    """Those that `retain` does not hide, without the saves and previews that nobody used."""
    others_trials = drafts.unsent_previews(project).exclude(draft__private_to=caller.key)
    listed = project.versions.exclude(pk__in=drafts.out_of_sight(project)).exclude(pk__in=others_trials)
    if not project.keep:
        return listed
    return listed.filter(
        Q(pk__in=listed.reverse().values("pk")[: project.keep])
        | Q(pk=project.active_id)
        | Q(pk__in=presence.pages().filter(project=project).values("version"))
        | Q(pk__in=project.marks.filter(state=Mark.State.UNSENT).values("version"))
    )


def activate(caller: Caller, project: Project, version: Version) -> None:
    if project.active_id != version.pk:
        project.active = version
        project.save(update_fields=("active",))
        drafts.show_to_all(version)
        events.record(project, "activated", caller, version=version.name)


def retain(caller: Caller, project: Project, keep: int) -> None:
    project.keep = keep
    project.save(update_fields=("keep",))
    events.record(project, "retained", caller, keep=keep)


def describe(version: Version, files: Sequence[VersionFile]) -> PublishedVersion:
    return PublishedVersion(
        name=version.name,
        parent=version.parent.name if version.parent else None,
        summary=version.summary or None,
        published=version.published,
        model=model_of(files),
        has_source=Source.objects.filter(version=version).exists() or None,
        preview=Draft.objects.filter(version=version, kind=Draft.Kind.PREVIEW).exists() or None,
    )


def same_artifacts(files: Sequence[VersionFile], others: Sequence[VersionFile]) -> bool:
    return [file.artifact_id for file in files] == [file.artifact_id for file in others]


def same_shape(files: Sequence[VersionFile], others: Sequence[VersionFile]) -> bool:
    """Also for two exports of one design, which often differ by the date in their headers."""

    def is_alike(one: Artifact, other: Artifact) -> bool:
        same_measures = (one.triangles, one.area) == (other.triangles, other.area)
        return one == other or (same_measures and _checksums(one) == _checksums(other))

    pairs = zip(files, others, strict=False)
    return len(files) == len(others) and all(is_alike(file.artifact, other.artifact) for file, other in pairs)


def _checksums(artifact: Artifact) -> dict[str, int]:
    """Of its arrays, from the index of the archive that holds them. The manifest has only names and materials."""
    with zipfile.ZipFile(store.path(store.artifact_key(artifact.key))) as arrays:
        return {entry.filename: entry.CRC for entry in arrays.infolist() if entry.filename != "manifest.npy"}


def model_of(files: Sequence[VersionFile]) -> Model:
    entries = [ModelFile.model_validate(vars(file.artifact) | vars(file)) for file in files]
    total = entries[0].model_dump()
    if len(files) > 1:
        placed = list(zip(stage.aligned(files, files[0].up), files, strict=True))
        total |= {
            "sha256": hashlib.sha256("".join(entry.sha256 for entry in entries).encode()).hexdigest(),
            "format": total["format"] if len({entry.format for entry in entries}) == 1 else "mixed",
            "units": stage.common_units(files),
            "bounds": rounding.box(stage.union([stand.bounds(file) for stand, file in placed])),
            "area": rounding.significant(sum(file.artifact.area * stand.scale**2 for stand, file in placed), 7),
        }
        total |= {name: sum(getattr(entry, name) for entry in entries) for name in ("bytes", "triangles", "part_count")}
    return Model.model_validate(total | {"files": entries})
