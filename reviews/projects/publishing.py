"""Making a version from imported files, or reusing the parent when they are the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.notices import Notice
from meshcue.contract.operations.open import OpenInput
from meshcue.contract.versions import FrameInput
from models3d.artifacts import NamedArtifact
from reviews.activity import events
from reviews.feedback import carrying
from reviews.models import Draft, Project, Source, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import frames, groups, versions
from reviews.sources import drafts, proposals, storing


@dataclass(frozen=True)
class Published:
    version: Version
    files: list[VersionFile]
    reused: bool
    notices: list[Notice]


@dataclass(frozen=True)
class _Content:
    """What a version would hold as a revision of `parent`."""

    parent: Version | None
    parent_files: list[VersionFile]
    new_files: list[VersionFile]
    files: list[VersionFile]
    layout: str

    def repeats(self, source: Source | None) -> bool:
        """The same model without any source says nothing new."""
        same_source = not source or storing.identity(source) == storing.identity(storing.source_of(self.parent))
        same_layout = len(self.files) == 1 or (self.parent is not None and self.layout == self.parent.layout)
        return same_source and same_layout and versions.same_artifacts(self.files, self.parent_files)


def draft_files(imported: Sequence[NamedArtifact], project: Project | None) -> list[VersionFile]:
    files = [VersionFile(name=entry.name, artifact=entry.artifact) for entry in imported]
    for file in files:
        frames.assume(file, project)
    return files


def find_parent(project: Project, request: OpenInput) -> Version | None:
    return versions.find(project, request.parent) if request.parent or request.replace else project.active


def arranged(parent_files: Sequence[VersionFile], new_files: list[VersionFile], *, replace: bool) -> list[VersionFile]:
    """A version's files in order, with their part ids. Those kept from the parent still have its primary keys."""
    files = _replaced(parent_files, new_files) if replace else new_files
    first_part_id = 0
    for position, file in enumerate(files):
        file.position, file.first_part_id = position, first_part_id
        first_part_id += file.artifact.part_ids
    return files


def publish(caller: Caller, project: Project, request: OpenInput, imported: Sequence[NamedArtifact]) -> Published:
    parent = find_parent(project, request)
    source = storing.drafted(caller, request, parent)
    content = _content(project, request, imported, parent)
    if parent and content.repeats(source):
        return _reuse(caller, project, request, parent, content)
    if parent and request.autosave and not request.replace and drafts.gives_way(project, parent):
        drafts.label(parent, Draft.Kind.REPLACED)
        content = _content(project, request, imported, parent.parent)
        # The edit was undone.
        if content.parent and content.repeats(source):
            return _reuse(caller, project, request, content.parent, content)

    notices = frames.declare(content.new_files, request, project)
    notices += [notice for file in content.new_files for notice in frames.inherit(file, content.parent_files)]
    if source and content.parent and versions.same_shape(content.files, content.parent_files):
        message = f"The shape is the same as in {content.parent.name}."
        notices.append(Notice(code="SAME_SHAPE", message=message))
    project.save(update_fields=("frames",))
    version = _create(caller, project, request, content, source)
    if request.autosave:
        drafts.label(version, Draft.Kind.SAVE)
    events.record(project, "published", caller, version=version.name)
    return Published(version, content.files, False, notices)


def preview(caller: Caller, project: Project, request: OpenInput, imported: Sequence[NamedArtifact]) -> Published:
    """A version that only its proposal leads to."""
    proposal = proposals.find(project, request.preview or 0)
    content = _content(project, request, imported, proposal.version)
    frames.declare(content.new_files, request, None)
    version = _create(caller, project, request, content, storing.drafted(caller, request, proposal.version))
    drafts.label(version, Draft.Kind.PREVIEW, private_to=Caller(proposal.author).key)
    proposals.conclude(caller, project, proposal, version)
    return Published(version, content.files, False, [])


def _content(
    project: Project, request: OpenInput, imported: Sequence[NamedArtifact], parent: Version | None
) -> _Content:
    parent_files = versions.files_of(parent) if parent else []
    new_files = draft_files(imported, project)
    for file in new_files:
        if request.build and file.name in request.build.models:
            file.units, file.units_declared, file.up = "mm", True, "z"
    layout = request.layout or (parent.layout if parent else Version.Layout.SIDE_BY_SIDE)
    return _Content(parent, parent_files, new_files, arranged(parent_files, new_files, replace=request.replace), layout)


def _reuse(caller: Caller, project: Project, request: OpenInput, parent: Version, content: _Content) -> Published:
    message = f"The files are the same as in {parent.name}, so it was reused and no version was made."
    given = [earlier for earlier, file in zip(content.parent_files, content.files, strict=True) if file.pk is None]
    notices = [Notice(code="VERSION_REUSED", message=message), *declare(caller, project, parent, given, request)]
    _regroup(caller, project, parent, content.parent_files, request)
    # `watch` got there first, and now the publisher stands behind it.
    if not request.autosave and drafts.keep(parent) and request.summary:
        parent.summary = request.summary
        parent.save(update_fields=("summary",))
        events.record(project, "declared", caller, version=parent.name)
    return Published(parent, content.parent_files, True, notices)


def _create(caller: Caller, project: Project, request: OpenInput, content: _Content, source: Source | None) -> Version:
    parent, files = content.parent, content.files
    number = project.versions.count() + 1
    previews = project.versions.filter(draft__kind=Draft.Kind.PREVIEW).count()
    prefix, first = ("preview-", previews + 1) if request.preview else ("v", number - previews)
    version = Version.objects.create(
        project=project,
        number=number,
        name=_free_name(project, request.name, prefix, first),
        parent=parent,
        summary=request.summary or "",
        layout=content.layout,
        groups=groups.inherited(parent, files) if request.groups is None else groups.stated(request.groups, files),
        publisher=caller.name_in(project),
    )
    for file in files:
        file.pk, file.version = None, version
    VersionFile.objects.bulk_create(files)
    if source:
        source.version = version
        source.save()
    return version


def reopen(caller: Caller, project: Project, request: OpenInput) -> Published:
    version = versions.find(project, request.version)
    files = versions.files_of(version)
    _regroup(caller, project, version, files, request)
    return Published(version, files, True, declare(caller, project, version, files, request))


def _regroup(
    caller: Caller, project: Project, version: Version, files: Sequence[VersionFile], request: OpenInput
) -> None:
    if request.groups is not None and (stated := groups.stated(request.groups, files)) != version.groups:
        version.groups = stated
        version.save(update_fields=("groups",))
        events.record(project, "declared", caller, version=version.name)


def declare(
    caller: Caller, project: Project, version: Version, files: Sequence[VersionFile], frame: FrameInput
) -> list[Notice]:
    """For files of a version that exists."""
    if not (frame.units or frame.up):
        return []
    notices = frames.declare(files, frame, project)
    VersionFile.objects.bulk_update(files, ("units", "units_declared", "up"))
    project.save(update_fields=("frames",))
    carrying.forget(version)
    details = frame.model_dump(include={"units", "up"}, exclude_none=True)
    events.record(project, "declared", caller, version=version.name, **details)
    return notices


def _replaced(parent_files: Sequence[VersionFile], new_files: Sequence[VersionFile]) -> list[VersionFile]:
    """Each new file takes the place of the one with its name, or with its name in another format."""
    files = list(parent_files)
    for new in new_files:
        matches = [file for file in files if file.pk and file.name == new.name] or [
            file for file in files if file.pk and PurePosixPath(file.name).stem == PurePosixPath(new.name).stem
        ]
        if len(matches) != 1:
            names = ", ".join(file.name for file in parent_files)
            remedy = f"Name it like one of: {names}. Or publish all the files without `replace`."
            raise MeshCueError(Code.INVALID_INPUT, f"It is unclear which file {new.name} replaces.", remedy)
        files[files.index(matches[0])] = new
    return files


def _free_name(project: Project, wanted: str | None, prefix: str, number: int) -> str:
    for name in [wanted] if wanted else (f"{prefix}{later}" for later in count(number)):
        if not project.versions.filter(name=name).exists():
            return name
    cause = f"{project.slug} already has a version named {wanted}."
    raise MeshCueError(Code.CONFLICT, cause, "Choose another `name`, or leave it out.")
