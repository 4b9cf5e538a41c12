"""A version's source: what is kept, and who may see it."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.open import OpenInput
from meshcue.contract.sources import MOST_FILES, MOST_PARAMETERS, Build, is_inner_path
from models3d.models import Upload
from reviews.models import Project, Source, Version
from reviews.people.callers import Caller


@dataclass(frozen=True)
class Identity:
    """What makes two sources the same. Messages and the program's release do not."""

    files: dict[str, str]
    values: dict[str, object]


def visible_to(caller: Caller, project: Project) -> bool:
    return project.guests_see_source or not caller.is_guest


def require_visible(caller: Caller, project: Project) -> None:
    if not visible_to(caller, project):
        cause = "Guests do not see this project's source."
        raise MeshCueError(Code.FORBIDDEN, cause, "Ask its administrator to allow it.")


def source_of(version: Version | None) -> Source | None:
    return Source.objects.filter(version=version).first() if version else None


def build_of(source: Source | None) -> Build | None:
    return Build.model_validate(source.build) if source and source.build else None


def identity(source: Source | None) -> Identity:
    return Identity(source.files, (source.build or {}).get("values", {})) if source else Identity({}, {})


def drafted(caller: Caller, request: OpenInput, parent: Version | None) -> Source | None:
    """Not yet saved. With `replace`, the parent's other files stay, and so does their source."""
    uploads = Upload.objects.filter(caller=caller.key).in_bulk(request.source)
    if unknown := [upload_id for upload_id in request.source if upload_id not in uploads]:
        cause = f"You have no upload with the id {unknown[0]}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Upload each source file, and pass the ids as `source`.")
    files: dict[str, str] = {}
    for upload in (uploads[upload_id] for upload_id in request.source):
        if not is_inner_path(upload.name) or files.setdefault(upload.name, upload.sha256) != upload.sha256:
            cause = f"{upload.name} cannot be a source file's path."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Give each its own path from the workspace, without `..`.")
    if clash := next((path for path in files if files.keys() & map(str, PurePosixPath(path).parents)), None):
        raise MeshCueError(Code.INVALID_INPUT, f"A folder of {clash} is also a source file.", "Rename one of them.")
    source = Source(main=next(iter(files), ""), files=files, build=request.build.wire() if request.build else None)
    if kept := source_of(parent) if request.replace or request.preview else None:
        source.files = kept.files | files
        source.main = source.main or kept.main
        earlier = build_of(kept)
        source.build = (
            _joined(request.build, earlier).wire() if request.build and earlier else source.build or kept.build
        )
    return source if source.files else None


def _joined(build: Build, earlier: Build) -> Build:
    """Designs that were not compiled again keep their parameters and values."""
    stems = {PurePosixPath(model).stem for model in build.models}
    if not (stayed := [model for model in earlier.models if PurePosixPath(model).stem not in stems]):
        return build
    names = {parameter.name for parameter in build.parameters} | set(build.values)
    parameters = [*build.parameters, *(entry for entry in earlier.parameters if entry.name not in names)]
    values = [*build.values.items(), *(entry for entry in earlier.values.items() if entry[0] not in names)]
    joined = {
        "models": [*build.models, *stayed],
        "parameters": parameters[:MOST_PARAMETERS],
        "values": dict(values[:MOST_PARAMETERS]),
        "libraries": sorted({*build.libraries, *earlier.libraries})[:MOST_FILES],
    }
    return build.model_copy(update=joined)
