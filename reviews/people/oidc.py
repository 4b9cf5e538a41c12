"""OpenID Connect's code flow, with PKCE, by Authlib. Import this only when someone signs in by it: Authlib is heavy."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest
from joserfc.errors import JoseError
from pydantic import TypeAdapter, ValidationError

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import Name
from reviews.people.accounts import Vouched

_log = logging.getLogger(__name__)


@cache
def _provider() -> Any:
    return OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET or None,
        server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": 10},
    )


def authorization_url(request: HttpRequest, callback: str) -> str:
    """The state, nonce and verifier wait in the browser's session."""
    with _failing_clearly():
        return str(_provider().authorize_redirect(request, callback).url)


def vouched_for(request: HttpRequest) -> Vouched:
    """From the request with which the provider sends the browser back."""
    expected = {
        "iss": {"essential": True, "values": [settings.OIDC_ISSUER, f"{settings.OIDC_ISSUER}/"]},
        "aud": {"essential": True, "value": settings.OIDC_CLIENT_ID},
        "sub": {"essential": True},
    }
    with _failing_clearly():
        claims = _provider().authorize_access_token(request, claims_options=expected)["userinfo"]
    return Vouched(settings.OIDC_ISSUER, str(claims["sub"]), _name_in(claims))


def _name_in(claims: dict[str, Any]) -> str:
    for claim in ("name", "preferred_username", "email", "sub"):
        try:
            return TypeAdapter(Name).validate_python(claims.get(claim))
        except ValidationError:
            continue
    return "Unnamed"


@contextmanager
def _failing_clearly() -> Iterator[None]:
    try:
        yield
    # The errors of `requests` are OSErrors. A KeyError is an answer without an ID token.
    except (AuthlibBaseError, JoseError, OSError, KeyError, ValueError) as error:
        _log.warning("Sign-in through %s failed: %.300r", settings.OIDC_ISSUER, error)
        remedy = "Try again. If it keeps failing, the server's log has the cause."
        raise MeshCueError(Code.FORBIDDEN, f"{settings.OIDC_NAME} did not confirm who you are.", remedy) from None
