"""Every failure as the contract's JSON."""

import json
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError

from api import shares
from meshcue import logs
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import API_ROOT
from reviews.activity import failures

_REQUEST_ID = "Request id:"
SEE_ROUTES = f"{API_ROOT}/openapi.json lists the routes."
UNAUTHENTICATED = MeshCueError(
    Code.UNAUTHENTICATED,
    "The request has no valid token or session.",
    "Send `Authorization: Bearer TOKEN`. Make one at /settings/tokens; yours may have expired or been revoked.",
)


def encoded(body: Mapping[str, Any]) -> bytes:
    # A refusal can quote a lone surrogate from the request, which UTF-8 cannot hold.
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def json_response(body: Mapping[str, Any] | bytes, status: int = 200) -> HttpResponse:
    content = body if isinstance(body, bytes) else encoded(body)
    headers = {"Content-Length": str(len(content)), "Cache-Control": "no-store"}
    return HttpResponse(content, "application/json", status, headers=headers)


def named(error: Exception) -> MeshCueError:
    if isinstance(error, AuthenticationError):
        return UNAUTHENTICATED
    if isinstance(error, SuspiciousOperation | MultiPartParserError):
        return MeshCueError(Code.INVALID_INPUT, f"The request cannot be read: {error}", "Mend it and call again.")
    return _with_request_id(failures.named(error))


def _with_request_id(error: MeshCueError) -> MeshCueError:
    """A job's failure keeps the id of the request that started it, which is the one in the log."""
    trace = logs.trace.get()
    if error.status != 500 or not trace or _REQUEST_ID in str(error):
        return error
    return MeshCueError.of(error.problem, message=f"{error} {_REQUEST_ID} {trace.id}.")


def respond(request: HttpRequest, error: Exception) -> HttpResponse:
    known = named(error)
    response = json_response(known.failure.wire(), known.status)
    if known.code == Code.UNAUTHENTICATED:
        response["WWW-Authenticate"] = "Bearer"
    if isinstance(known, shares.CrowdedError):
        response["Retry-After"] = shares.RETRY_SECONDS
    return response


def as_text(error: MeshCueError) -> HttpResponse:
    return HttpResponse(f"{error} {error.problem.next}", "text/plain; charset=utf-8", error.status)


def server_error(request: HttpRequest) -> HttpResponse:
    """For a failure outside an operation, which Django has logged. It needs neither the database nor a template."""
    error = _with_request_id(MeshCueError(Code.INTERNAL, "The server failed.", "Try again. Its log has the details."))
    return respond(request, error) if request.path.startswith(API_ROOT) else as_text(error)


@csrf_exempt
def no_route(request: HttpRequest) -> HttpResponse:
    remedy = f"{SEE_ROUTES} Write a slash in a project's name as %2F."
    return respond(request, MeshCueError(Code.NOT_FOUND, "There is no such route.", remedy))
