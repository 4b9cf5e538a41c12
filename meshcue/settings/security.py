"""Host names, cookies and signing in."""

import hashlib

from meshcue.settings.base import SECRET_KEY, env

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Set by `meshcue serve --host`.
LAN_HOST: str = env.str("MESHCUE_LAN_HOST", default="")
ALLOWED_HOSTS: list[str] = [*LOOPBACK_HOSTS, *filter(None, [LAN_HOST]), *env.list("MESHCUE_ALLOWED_HOSTS", default=[])]

AUTH_USER_MODEL = "reviews.Person"
# Browsers send a cookie to every port of its host, so two servers with the same names would sign each other out.
_FOLDER_ID = hashlib.sha256(f"cookie name {SECRET_KEY}".encode()).hexdigest()[:10]
SESSION_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_session"
CSRF_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_csrf"
SESSION_COOKIE_AGE = 30 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "reviews.pages.views.stale_form"
# Browsers ignore this header on a plain-HTTP LAN address, and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
