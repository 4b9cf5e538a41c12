"""Every failure as the contract's JSON."""

import json
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import API_ROOT
from reviews.activity import failures

SEE_ROUTES = f"{API_ROOT}/openapi.json lists the routes."
UNAUTHENTICATED = MeshCueError(
    Code.UNAUTHENTICATED,
    "The request has no valid token or session.",
    "Send `Authorization: Bearer TOKEN`; `meshcue token --name NAME` on the server makes one.",
)


def json_response(body: Mapping[str, Any], status: int = 200) -> HttpResponse:
    # A refusal can quote a lone surrogate from the request, which UTF-8 cannot hold.
    content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    headers = {"Content-Length": str(len(content)), "Cache-Control": "no-store"}
    return HttpResponse(content, "application/json", status, headers=headers)


def named(error: Exception) -> MeshCueError:
    if isinstance(error, AuthenticationError):
        return UNAUTHENTICATED
    if isinstance(error, SuspiciousOperation | MultiPartParserError):
        return MeshCueError(Code.INVALID_INPUT, f"The request cannot be read: {error}", "Mend it and call again.")
    return failures.named(error)


def respond(request: HttpRequest, error: Exception) -> HttpResponse:
    known = named(error)
    response = json_response(known.failure.wire(), known.status)
    if known.code == Code.UNAUTHENTICATED:
        response["WWW-Authenticate"] = "Bearer"
    return response


@csrf_exempt
def no_route(request: HttpRequest) -> HttpResponse:
    remedy = f"{SEE_ROUTES} Write a slash in a project's name as %2F."
    return respond(request, MeshCueError(Code.NOT_FOUND, "There is no such route.", remedy))
