"""Host names, cookies, and an HTTPS proxy."""

import hashlib
import ipaddress
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from meshcue import public_url
from meshcue.contract.errors import Code, MeshCueError
from meshcue.settings.base import MIDDLEWARE, SECRET_KEY, env

PUBLIC_URL: str = public_url.origin(env.str("MESHCUE_PUBLIC_URL", default=""))
PUBLIC_HOST: str = urlsplit(PUBLIC_URL).netloc
try:
    TRUSTED_PROXIES = [
        ipaddress.ip_network(network, strict=False)
        for network in (env.str("MESHCUE_TRUSTED_PROXIES", default="") or "127.0.0.1,::1").replace(",", " ").split()
    ]
except ValueError as error:
    _remedy = "Give addresses or networks, such as 10.0.0.5,172.16.0.0/12."
    raise MeshCueError(Code.INVALID_INPUT, f"MESHCUE_TRUSTED_PROXIES: {error}.", _remedy) from None

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Set by `meshcue serve --host`.
LAN_HOST: str = env.str("MESHCUE_LAN_HOST", default="")
ALLOWED_HOSTS: list[str] = [
    *LOOPBACK_HOSTS,
    *filter(None, [LAN_HOST, split_domain_port(PUBLIC_HOST)[0]]),
    *env.list("MESHCUE_ALLOWED_HOSTS", default=[]),
]

# Browsers send a cookie to every port of its host, so two servers with the same names would sign each other out.
_FOLDER_ID = hashlib.sha256(f"cookie name {SECRET_KEY}".encode()).hexdigest()[:10]
SESSION_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_session"
CSRF_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_csrf"
SESSION_COOKIE_AGE = 30 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "reviews.pages.notices.stale_form"
# Browsers ignore this header on a plain-HTTP LAN address, and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY: str | None = None

if PUBLIC_URL:
    MIDDLEWARE.insert(0, "api.guard.BehindProxy")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    MIDDLEWARE.append("django.middleware.clickjacking.XFrameOptionsMiddleware")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_HOST
    # Local clients and health checks call these on loopback. A redirect would come too late to protect a token.
    SECURE_REDIRECT_EXEMPT = ["^api/", "^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin"
