"""File transfer: uploads in, display files out."""

import posixpath
from typing import IO, Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from ninja import Router

from api import downloads
from api.auth import TokenOrSession, UploadTicket, caller_of
from api.errors import json_response
from api.openapi import describe_route
from api.requests import fields_of
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files import uploads
from meshcue.contract.names import Name
from meshcue.contract.operation import ProjectInput, parse
from models3d import artifacts, database, integrity, store
from models3d.models import Upload
from models3d.writing import writing
from reviews.people import access
from reviews.sources import drafts

router = Router()
_AUTH = [UploadTicket(), TokenOrSession()]
_BYTES = {"type": "string", "format": "binary"}
_UPLOAD_BODY = {
    "application/octet-stream": {"schema": _BYTES},
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _BYTES}, "required": ["file"]}},
}


@router.put(uploads.UPLOADS_PATH, auth=_AUTH, include_in_schema=False)
@router.post(
    uploads.UPLOADS_PATH,
    auth=_AUTH,
    operation_id="upload",
    openapi_extra=describe_route(uploads.UploadInput, uploads.UploadAnswer)
    | {"requestBody": {"content": _UPLOAD_BODY}},
)
def upload(request: HttpRequest) -> HttpResponse:
    """Upload one file, as the raw body or as a multipart form. `open` and `precheck` take the id."""
    access.require(caller_of(request), None, "reviewer")
    caller = caller_of(request).key
    fields = fields_of(request, {}, has_body=False)
    fields.pop(UploadTicket.param_name, None)
    stream: Any = request
    if request.content_type == "multipart/form-data":
        parts = [part for _, values in request.FILES.lists() for part in values]
        if len(parts) != 1:
            raise MeshCueError(Code.INVALID_INPUT, f"The form holds {len(parts)} files.", "Upload one file a request.")
        stream = parts[0]
        fields.setdefault("name", stream.name)
    given = parse(uploads.UploadInput, fields)
    if not given.name:
        raise MeshCueError(Code.INVALID_INPUT, "The upload has no name.", "Add ?name=part.stl to the address.")
    has_body = request.headers.get("Content-Length", "0") != "0" or "Transfer-Encoding" in request.headers
    blob = _known(caller, given.sha256) if given.sha256 and not has_body else _received(stream, given)
    name = posixpath.normpath(given.name.replace("\\", "/"))
    with writing(f"uploads {caller}"):
        # The same name and bytes give the same id, so a repeated upload needs no Idempotency-Key.
        row, _ = Upload.objects.update_or_create(
            {"created": timezone.now()}, caller=caller, name=name, sha256=blob.sha256, bytes=blob.bytes
        )
    return json_response(uploads.UploadAnswer(upload=uploads.Upload.model_validate(vars(row))).wire())


def _known(caller: str, sha256: str) -> store.Blob:
    earlier = Upload.objects.filter(caller=caller, sha256=sha256).first()
    database.release()
    # Otherwise the client sends the bytes, which mends a copy that is missing or damaged.
    if not (earlier and store.touch(key := store.source_key(sha256)) and integrity.is_sound(key)):
        raise MeshCueError(Code.NOT_FOUND, "You have not uploaded these bytes.", "Send them as the body.")
    return store.Blob(earlier.sha256, earlier.bytes)


def _received(stream: IO[bytes], given: uploads.UploadInput) -> store.Blob:
    database.release()
    blob = store.put_source(stream)
    if blob.bytes > limits.FILE_BYTES:
        raise uploads.file_too_large()
    if given.sha256 and given.sha256 != blob.sha256:
        cause = f"{given.name} does not match its hash: it changed while it was being sent."
        raise MeshCueError(Code.CONFLICT, cause, "Wait until it has been saved, then publish it again.")
    return blob


class DisplayInput(ProjectInput):
    artifact: Name
    finished: bool = False
    """Wait for the copy with edges and smooth normals."""


@router.get(
    "/projects/{project}/artifacts/{artifact}/display",
    operation_id="display",
    openapi_extra=describe_route(DisplayInput, None, ("project", "artifact")),
)
def display(request: HttpRequest, project: str, artifact: str) -> HttpResponseBase:
    """Download the file that the page draws an artifact from; `scene` gives its address."""
    given = parse(DisplayInput, fields_of(request, {"project": project, "artifact": artifact}, has_body=False))
    found = access.admit(caller_of(request), given.project)
    holders = found.versions.filter(files__artifact=given.artifact).values_list("name", flat=True)
    if all(drafts.is_hidden(caller_of(request), found, name) for name in holders):
        raise MeshCueError(Code.NOT_FOUND, "There is no such model file.", "`scene` gives a version's files.")
    # A large model's first copy is spared the competition: the page asks for the finished one a moment later.
    if given.finished or store.exists(store.display_key(given.artifact, finished=True)):
        artifacts.warm_up(given.artifact)
    return downloads.send(request, artifacts.display_file(given.artifact, finished=given.finished))
