"""Routes for the commands that run on the server's own machine. Releases keep them alike, so any can stop another."""

import signal
import threading

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import Router

from api.auth import caller_of
from api.errors import json_response
from meshcue.contract.errors import Code, MeshCueError
from models3d.writing import writing
from reviews.activity import presence
from reviews.models import Invite
from reviews.people import invites
from reviews.people.addresses import origin_of
from reviews.people.callers import Caller

router = Router()


@router.post("/link", include_in_schema=False)
def link(request: HttpRequest) -> HttpResponse:
    caller = _local_caller(request)
    if not invites.admits_local_person():
        return json_response({"url": f"{settings.PUBLIC_URL or origin_of(request)}/"})
    with writing():
        made = invites.create(caller, None, kind=Invite.Kind.LOCAL)
    return json_response({"url": origin_of(request) + made.path})


@router.post("/stop", include_in_schema=False)
def stop(request: HttpRequest, force: bool = False) -> HttpResponse:
    _local_caller(request)
    reviewing = sorted({f"{name} ({title})" for name, title in presence.pages().values_list("name", "project__title")})
    if reviewing and not force:
        remedy = "Ask them to close the page, or use `meshcue stop --force`. Their unsent marks are kept."
        raise MeshCueError(Code.REVIEW_BUSY, f"A review is open: {', '.join(reviewing)}.", remedy)
    # Recorded first, so that a client whose call is cut off can tell this from a crash.
    settings.HOME.record_stop()
    # A moment later, so that this answer goes out first.
    threading.Timer(0.05, signal.raise_signal, [signal.SIGTERM]).start()
    return json_response({"stopped": True, "drain_seconds": settings.DRAIN_SECONDS})


def _local_caller(request: HttpRequest) -> Caller:
    caller = caller_of(request)
    if not caller.holds_local_token:
        raise MeshCueError(Code.FORBIDDEN, "This needs the local token.", "Run it on the server's machine.")
    return caller
