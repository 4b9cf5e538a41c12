"""From an uploaded archive to checked records and this server's own artifacts. No project exists yet."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import partial

from pydantic import ValidationError

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files import project_archive as layout
from meshcue.contract.notices import Notice
from meshcue.contract.operations.import_project import ImportProjectInput
from models3d import artifacts, pools
from models3d.jobs import Running
from models3d.models import Artifact
from models3d.tasks import importing, restoring
from reviews.history.archive import consistency
from reviews.history.archive.rows import ArtifactRow, Records
from reviews.people import access
from reviews.people.callers import Caller

# In JSON, after an even number of backslashes. Postgres stores it in neither text nor JSON.
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


@dataclass(frozen=True)
class Unpacked:
    name: str
    records: Records
    artifacts: dict[int, Artifact]
    """By their ids in the archive."""
    notices: list[Notice]


def unpack(caller: Caller, request: ImportProjectInput, job: Running) -> Unpacked:
    if caller.is_scoped:
        cause = "This token reaches only some projects, so it cannot make one."
        raise MeshCueError(Code.FORBIDDEN, cause, "Use a token that is not kept to projects.")
    archive = artifacts.own_uploads(caller.key, request.file)[request.file[0]].sha256
    job.report("Reading the archive")
    records = _parsed(pools.imports.run(partial(restoring.read_records, archive), check=job.check))
    name = request.name or records.projects[0].title
    require_free(caller, name)
    consistency.check_rows(records)
    pools.imports.run(partial(restoring.keep_files, archive, records.originals, records.pictures), check=job.check)
    file_names = {row.artifact: row.name for row in reversed(records.files)}
    made, notices = {}, []
    for position, row in enumerate(records.artifacts, 1):
        job.report(f"Importing {file_names[row.id]} ({position} of {len(records.artifacts)})")
        made[row.id], is_own = _artifact_of(archive, row, file_names[row.id], job)
        if not is_own:
            notices.append(Notice.model_validate(made[row.id].notices[-1] | {"file": file_names[row.id]}))
    consistency.check_places(records, made, job)
    if records.approvals:
        message = (
            "Its approvals are kept as imported. They do not count on this server: approve again where it matters."
        )
        notices.append(Notice(code="APPROVALS_IMPORTED", message=message))
    return Unpacked(name, records, made, notices)


def require_free(caller: Caller, name: str) -> None:
    if not access.may_create(caller, name):
        raise MeshCueError(Code.CONFLICT, f"The project name {name} is in use.", "Give another `name`.")


def _parsed(text: bytes) -> Records:
    if b"\\u0000" in text and _NUL.search(text):
        raise layout.damaged("its text holds a NUL character")
    try:
        records = Records.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        raise layout.damaged(f"`{'.'.join(map(str, fault['loc']))[:200]}`: {fault['msg'][:200]}") from None
    if records.row_count > layout.ROWS:
        raise layout.too_many_records()
    return records


def _artifact_of(archive: str, row: ArtifactRow, name: str, job: Running) -> tuple[Artifact, bool]:
    """The file is read anew, as if it were published here. Also says whether that gave the archive's triangles."""
    source = importing.stored_source(name, row.sha256, row.sidecars)
    own = artifacts.artifact_of(source, job)
    if pools.imports.run(partial(restoring.has_same_triangles, archive, row.mesh, own.key), check=job.check):
        return own, True
    # No publish leads to this key, and no archive does without these very triangles.
    key = hashlib.sha256(f"archived {own.key} {row.mesh}".encode()).hexdigest()
    adopt = partial(restoring.adopt, archive, row.mesh, own.key, own.format)
    return artifacts.artifact_of(replace(source, artifact=key), job, adopt), False
