"""What load balancers and monitors ask for."""

import logging
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from api import errors, stopping
from meshcue import __version__
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import identity_proof
from models3d.models import Installation
from models3d.workers.pool import stopping as stopping_error


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """With `challenge`, it only proves to a local client that this is the server of that client's data folder."""
    body = {"status": "ok", "version": __version__}
    if challenge := request.GET.get("challenge"):
        # Even without its database: the client would otherwise start a second server, and `stop` not find this one.
        body["proof"] = identity_proof(settings.LOCAL_TOKEN, challenge, int(request.get_port()))
    elif stopping.has_begun():
        return errors.respond(request, stopping_error())
    elif not _database_is_readable():
        cause = "The server's database cannot be read."
        return errors.respond(request, MeshCueError(Code.SERVER_UNAVAILABLE, cause, "See the server's log."))
    return errors.json_response(body)


def _database_is_readable() -> bool:
    try:
        # An open SQLite connection goes on reading a file that has been deleted.
        if not settings.ON_POSTGRES:
            Path(connection.settings_dict["NAME"]).stat()
        return Installation.objects.exists()
    except (Error, OSError) as error:
        logging.getLogger(__name__).error("The database cannot be read: %s", error)
        return False


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return errors.respond(request, MeshCueError(Code.NOT_FOUND, "Metrics are off.", "Set MESHCUE_METRICS_TOKEN."))
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if not (scheme.lower() == "bearer" and constant_time_compare(secret.strip(), settings.METRICS_TOKEN)):
        remedy = "Send the server's MESHCUE_METRICS_TOKEN as `Authorization: Bearer TOKEN`."
        return errors.respond(request, MeshCueError(Code.UNAUTHENTICATED, "Metrics need their own token.", remedy))
    response: HttpResponse = import_module("api.metrics").exposition()
    return response
