"""Which rows name which lasting files."""

from collections.abc import Iterator
from dataclasses import dataclass

from models3d import store
from models3d.models import Artifact, Upload
from models3d.tasks.attaching import attachment_key
from reviews.models import Mark, Source, VersionFile


@dataclass(frozen=True)
class Use:
    """A place in a project's history that needs a file."""

    key: str
    project: str
    version: str
    name: str


def uses() -> Iterator[Use]:
    """Drafts and previews are versions too. A sent mark keeps its picture, so a submission's copy names none."""
    version = ("version__project__slug", "version__name")
    files = VersionFile.objects.order_by().values_list(
        *version, "name", "artifact", "artifact__sha256", "artifact__sidecars"
    )
    for project, version_name, name, artifact, sha256, sidecars in files.iterator():
        yield Use(store.artifact_key(artifact), project, version_name, name)
        for path, each in [(name, sha256), *sidecars.items()]:
            yield Use(store.source_key(each), project, version_name, path)
    for project, version_name, hashes in Source.objects.values_list(*version, "files").iterator():
        for path, sha256 in hashes.items():
            yield Use(store.source_key(sha256), project, version_name, path)
    illustrated = Mark.objects.order_by().filter(attachment__isnull=False)
    for project, version_name, picture in illustrated.values_list(*version, "attachment").iterator():
        yield Use(attachment_key(picture["sha256"]), project, version_name, picture["name"])


def awaiting_use(*, uploads: Iterator[Upload], artifacts: Iterator[Artifact]) -> set[str]:
    """The files of rows that a publish may yet take up."""
    keys = {store.source_key(upload.sha256) for upload in uploads}
    for artifact in artifacts:
        keys.add(store.artifact_key(artifact.key))
        keys.update(map(store.source_key, [artifact.sha256, *artifact.sidecars.values()]))
    return keys
