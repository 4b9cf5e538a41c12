"""Signed, expiring addresses for stored files, and sending those files."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from django.core import signing
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified, StreamingHttpResponse
from django.utils.http import content_disposition_header
from ninja import Router

from api.call import Call
from api.threads import in_thread
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.downloads import Download
from meshcue.contract.operation import API_ROOT
from models3d import database, store
from reviews.people import access
from reviews.people.callers import caller_by

router = Router()
_SALT = "download"
_LIFETIME_SECONDS = 15 * 60
_GONE = MeshCueError(Code.NOT_FOUND, "This address is not valid, or has expired.", "Call the operation again.")


class Offer(NamedTuple):
    key: str
    name: str
    media_type: str
    caller: str
    project: int | None

    @classmethod
    def read(cls, signed: str) -> "Offer":
        try:
            return cls(*signing.loads(signed, salt=_SALT, max_age=_LIFETIME_SECONDS))
        except signing.BadSignature:
            raise MeshCueError.of(_GONE.problem) from None


def offer(call: Call, key: str, name: str, media_type: str) -> Download:
    """An address for the stored file `key`. It stops working early if the caller loses access."""
    project = call.found_project.pk if call.found_project else None
    signed = signing.dumps(Offer(key, name, media_type, call.caller.reference, project), salt=_SALT, compress=True)
    return Download(url=f"{call.origin}{API_ROOT}/downloads/{signed}", name=name, media_type=media_type)


@router.get("/downloads/{signed}", auth=None, include_in_schema=False)
def signed_download(request: HttpRequest, signed: str) -> HttpResponseBase:
    offered = Offer.read(signed)
    caller = caller_by(offered.caller)
    allowed = caller and access.sees_all(caller, [offered.project] if offered.project else [])
    database.release()
    if not (allowed and store.path(offered.key).exists()):
        raise MeshCueError.of(_GONE.problem)
    response = send(request, store.path(offered.key), offered.media_type)
    shown_in_place = offered.media_type in ("image/png", "image/jpeg", "image/webp")
    response["Content-Disposition"] = content_disposition_header(not shown_in_place, offered.name) or ""
    return response


def send(request: HttpRequest, path: Path, content_type: str = "application/octet-stream") -> HttpResponseBase:
    """A stored file. The browser may keep it, but asks again each time, so that access is checked each time."""
    headers = {"ETag": f'"{path.name}"', "Cache-Control": "private, no-cache"}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return HttpResponseNotModified(headers=headers)
    headers["Content-Length"] = str(path.stat().st_size)
    # A slow reader must not keep a connection.
    database.release()
    return StreamingHttpResponse(_chunks(path), content_type=content_type, headers=headers)


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    # Under ASGI, Django reads a FileResponse whole before it sends any of it.
    with path.open("rb") as file:
        while chunk := await in_thread(file.read, limits.MIB):
            yield chunk
