"""Signing in: passwords, the limit on guesses, and OpenID Connect."""

from datetime import timedelta
from urllib.parse import urlsplit

from meshcue.contract.errors import Code, MeshCueError
from meshcue.settings.base import env

AUTH_USER_MODEL = "reviews.Person"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "reviews.people.signed_in.Backend"]
SESSION_ENGINE = "reviews.people.signed_in"
LOGIN_URL = "/sign-in"

_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator", "OPTIONS": {"user_attributes": ("username", "name")}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = "reviews.people.lockout.counted_by"
AXES_CLIENT_IP_CALLABLE = "reviews.people.addresses.client_of"
AXES_LOCKOUT_CALLABLE = "reviews.pages.notices.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
# Axes keeps the rest of a failed form. People type their password as their name at times, and `next` can be an invite.
AXES_SENSITIVE_PARAMETERS = ["username", "current", "again", "next", "csrfmiddlewaretoken"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

OIDC_ISSUER: str = env.str("MESHCUE_OIDC_ISSUER", default="").strip()
OIDC_ISSUER = OIDC_ISSUER.removesuffix("/.well-known/openid-configuration").rstrip("/")
OIDC_CLIENT_ID: str = env.str("MESHCUE_OIDC_CLIENT_ID", default="").strip()
OIDC_CLIENT_SECRET: str = env.str("MESHCUE_OIDC_CLIENT_SECRET", default="").strip()
OIDC_NAME: str = env.str("MESHCUE_OIDC_NAME", default="") or urlsplit(OIDC_ISSUER).hostname or ""
OIDC_SIGN_UP: bool = env.bool("MESHCUE_OIDC_SIGN_UP", default=False)

if OIDC_ISSUER or OIDC_CLIENT_ID:
    _issuer = urlsplit(OIDC_ISSUER)
    if not (OIDC_CLIENT_ID and (_issuer.scheme == "https" or _issuer.hostname in ("127.0.0.1", "localhost", "::1"))):
        _cause = "OpenID Connect needs MESHCUE_OIDC_CLIENT_ID, and an https address in MESHCUE_OIDC_ISSUER."
        raise MeshCueError(Code.INVALID_INPUT, _cause, "Set both, or neither.")
