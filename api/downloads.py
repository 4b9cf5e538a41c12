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
from meshcue.contract import limits, roles
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.downloads import Download
from meshcue.contract.operation import API_ROOT
from models3d import database, store
from reviews.models import Project
from reviews.people import access
from reviews.people.callers import Caller, caller_by
from reviews.sources import storing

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
    role: str
    sees_source: bool
    """With `role`, what the caller had when the file was made for them, which may have decided what it holds."""

    @classmethod
    def read(cls, signed: str) -> "Offer":
        try:
            return cls(*signing.loads(signed, salt=_SALT, max_age=_LIFETIME_SECONDS))
        except signing.BadSignature:
            raise MeshCueError.of(_GONE.problem) from None


def offer(call: Call, key: str, name: str, media_type: str) -> Download:
    """An address for the stored file `key`. It stops working early if the caller loses any of their access."""
    caller, project = call.caller, call.found_project
    offered = Offer(
        key, name, media_type, caller.reference, project.pk if project else None, *_standing(caller, project)
    )
    signed = signing.dumps(offered, salt=_SALT, compress=True)
    return Download(url=f"{call.origin}{API_ROOT}/downloads/{signed}", name=name, media_type=media_type)


def _standing(caller: Caller, project: Project | None) -> tuple[str, bool]:
    if not project:
        return access.role_on_server(caller), False
    return access.role_in(caller, project) or "", storing.visible_to(caller, project)


def _still_stands(offered: Offer) -> bool:
    if not (caller := caller_by(offered.caller)):
        return False
    project = access.visible_projects(caller).filter(pk=offered.project).first() if offered.project else None
    if offered.project and not project:
        return False
    role, sees_source = _standing(caller, project)
    return roles.includes(role, roles.least(offered.role)) and (sees_source or not offered.sees_source)


@router.get("/downloads/{signed}", auth=None, include_in_schema=False)
def signed_download(request: HttpRequest, signed: str) -> HttpResponseBase:
    offered = Offer.read(signed)
    allowed = _still_stands(offered)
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
