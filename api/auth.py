"""From a request's credentials to its caller."""

from urllib.parse import unquote

from django.http import HttpRequest
from ninja.security.base import AuthBase
from ninja.utils import check_csrf

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import OWNER_HEADER, WORKSPACE_HEADER
from reviews import sessions, tokens
from reviews.access import Caller


def bearer_caller(authorization: str, owner_name: str = "", workspace: str = "") -> Caller | None:
    scheme, _, secret = authorization.partition(" ")
    token = tokens.find(secret.strip()) if scheme.lower() == "bearer" else None
    return Caller(token.person, token, owner_name, workspace) if token else None


class TokenOrSession(AuthBase):
    openapi_type = "http"
    openapi_scheme = "bearer"

    def __call__(self, request: HttpRequest) -> Caller | None:
        if authorization := request.headers.get("Authorization"):
            owner, workspace = (unquote(request.headers.get(name, "")) for name in (OWNER_HEADER, WORKSPACE_HEADER))
            return bearer_caller(authorization, owner, workspace)
        person = sessions.visitor(request)
        if person and check_csrf(request):
            raise MeshCueError(Code.FORBIDDEN, "The request lacks this page's CSRF token.", "Reload the page.")
        return Caller(person) if person else None


def caller_of(request: HttpRequest) -> Caller:
    caller: Caller = request.auth  # type: ignore[attr-defined]
    return caller
