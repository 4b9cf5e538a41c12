"""From a request's credentials to its caller."""

from datetime import timedelta
from urllib.parse import unquote

from django.core import signing
from django.http import HttpRequest
from ninja.security import APIKeyQuery
from ninja.security.base import AuthBase
from ninja.utils import check_csrf

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import OWNER_HEADER, WORKSPACE_HEADER
from reviews.people import sessions, tokens
from reviews.people.callers import Caller, caller_by


def bearer_caller(authorization: str, owner_name: str = "", workspace: str = "") -> Caller | None:
    scheme, _, secret = authorization.partition(" ")
    token = tokens.use(secret.strip()) if scheme.lower() == "bearer" else None
    return Caller(token.person, token, owner_name, workspace) if token else None


def token_caller(request: HttpRequest) -> Caller | None:
    owner, workspace = (unquote(request.headers.get(name, "")) for name in (OWNER_HEADER, WORKSPACE_HEADER))
    return bearer_caller(request.headers.get("Authorization", ""), owner, workspace)


class TokenOrSession(AuthBase):
    openapi_type = "http"
    openapi_scheme = "bearer"

    def __call__(self, request: HttpRequest) -> Caller | None:
        if request.headers.get("Authorization"):
            return token_caller(request)
        person = sessions.visitor(request)
        if person and check_csrf(request):
            raise MeshCueError(Code.FORBIDDEN, "The request lacks this page's CSRF token.", "Reload the page.")
        return Caller(person) if person else None


class UploadTicket(APIKeyQuery):
    """Lets whoever holds the address upload as the caller who asked for it, and do nothing else."""

    param_name = "ticket"
    lifetime = timedelta(minutes=15)

    @classmethod
    def issue(cls, caller: Caller) -> str:
        return signing.dumps(caller.reference, salt=cls.param_name)

    def authenticate(self, request: HttpRequest, key: str | None) -> Caller | None:
        try:
            return caller_by(signing.loads(key or "", salt=self.param_name, max_age=self.lifetime))
        except signing.BadSignature:
            return None


def caller_of(request: HttpRequest) -> Caller:
    caller: Caller = request.auth  # type: ignore[attr-defined]
    return caller
