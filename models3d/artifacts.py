"""Importing uploads, once each, and building the layers of an artifact."""

import posixpath
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d import database, integrity, pools, store
from models3d.building import one_at_a_time, one_in_the_team
from models3d.jobs import Running
from models3d.models import Artifact, Part, Upload
from models3d.tasks import importing, locating
from models3d.workers.pool import WorkerFaultError
from models3d.writing import writing


@dataclass(frozen=True)
class NamedArtifact:
    name: str
    artifact: Artifact


def import_uploads(caller: str, files: Sequence[str], sidecars: Sequence[str], job: Running) -> list[NamedArtifact]:
    uploads = own_uploads(caller, [*files, *sidecars])
    hashes: dict[str, str] = {}
    for upload in uploads.values():
        if hashes.setdefault(upload.name, upload.sha256) != upload.sha256:
            cause = f"Two different files are both named {upload.name}."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Upload them under different names or folders.")
    models = list(dict.fromkeys(uploads[upload_id].name for upload_id in files))
    sources = pools.imports.run(partial(importing.plan, hashes, models), check=job.check)
    if len(sources) > limits.FILES:
        cause = f"That makes {len(sources)} model files; a version holds {limits.FILES}."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Publish fewer files, or export them as one assembly.")
    named: dict[str, NamedArtifact] = {}
    for position, source in enumerate(sources, 1):
        progress = f"Importing {source.name}" + (f" ({position} of {len(sources)})" if len(sources) > 1 else "")
        stem, suffix = posixpath.splitext(source.name)
        name = f"{stem} ({position}){suffix}" if source.name in named else source.name
        named[name] = NamedArtifact(name, artifact_of(source, job, progress=progress))
    return list(named.values())


def own_uploads(caller: str, upload_ids: Sequence[str]) -> dict[str, Upload]:
    uploads = Upload.objects.filter(caller=caller).in_bulk(upload_ids)
    for upload_id in upload_ids:
        # Touched, so that its bytes outlast the call even if the upload is just expiring.
        if upload_id not in uploads or not store.touch(store.source_key(uploads[upload_id].sha256)):
            remedy = "POST the file's bytes to /api/v1/uploads?name=NAME and pass the id. The server opens no paths."
            raise MeshCueError(Code.INVALID_INPUT, f"You have no upload with the id {upload_id}.", remedy)
    return uploads


def artifact_of(
    source: importing.StoredSource,
    job: Running,
    read: Callable[[importing.StoredSource], importing.Imported] = importing.import_source,
    *,
    progress: str = "",
) -> Artifact:
    if known := _reusable(source.artifact):
        return known
    if progress:
        job.report(progress)
    with one_in_the_team(source.artifact, job.check):
        if known := _reusable(source.artifact):
            return known
        try:
            imported = pools.imports.run(partial(read, source), check=job.check)
        except WorkerFaultError:
            cause = f"{source.name}: It is damaged in a way that crashes or hangs its reader."
            raise MeshCueError(Code.MODEL_FORMAT, cause, "Export it again, or in another format.") from None
        except MeshCueError as error:
            raise MeshCueError.of(error.problem, message=f"{source.name}: {error}") from None
        parts = [
            Part(artifact_id=source.artifact, index=index, name=name, details=details)
            for index, (name, details) in enumerate(imported.parts)
        ]
        fields = imported.fields | {"sha256": source.sha256, "sidecars": source.sidecars}
        with writing(f"artifact {source.artifact}"):
            artifact, created = Artifact.objects.get_or_create(key=source.artifact, defaults=fields)
            if created:
                Part.objects.bulk_create(parts)
        if any(getattr(artifact, name) != fields[name] for name in ("triangles", "part_ids", "area")):
            for key in store.keys_of(artifact.key):
                store.delete(key)
            cause = f"{source.name}: Its stored triangles are damaged, and reading it now gives other ones."
            raise MeshCueError(Code.DATA_FOLDER, cause, "On the server, run `meshcue restore --mend BACKUP`.")
        return artifact


def _reusable(artifact: str) -> Artifact | None:
    """Touched before its row is read, which keeps `gc` off both. A missing or damaged one is built again."""
    key = store.artifact_key(artifact)
    return Artifact.objects.filter(pk=artifact).first() if store.touch(key) and integrity.is_sound(key) else None


def display_file(artifact: str, *, finished: bool) -> Path:
    """The best copy that exists. The finished one is built when it is asked for, or when there is no other."""
    database.release()
    best, first = (store.display_key(artifact, finished=each) for each in (True, False))
    if not store.exists(best):
        if not finished and store.exists(first):
            return store.path(first)
        with one_at_a_time(best):
            if not store.exists(best):
                pools.imports.run(partial(importing.finish_display, artifact))
    return store.path(best)


def warm_up(artifact: str) -> None:
    """In the background, for a model that someone is about to mark."""

    def load() -> None:
        with suppress(MeshCueError):
            pools.interactive.warm_up(partial(locating.warm_up, artifact), artifact)

    threading.Thread(target=load, daemon=True).start()
