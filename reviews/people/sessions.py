"""The person behind a browser's request."""

import ipaddress
import time

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from reviews.models import Person


def visitor(request: HttpRequest) -> Person | None:
    if not isinstance(request.user, Person):
        return None
    # A changed session is saved with a new expiry. Once a minute is enough, and spares a synced write a request.
    minute = int(time.time() // 60)
    if request.session.get("used") != minute:
        request.session["used"] = minute
    return request.user


def is_on_this_computer(request: HttpRequest) -> bool:
    """A proxy also connects from loopback, but it passes on another host name or says whom it forwards for."""
    return (
        ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback
        and split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
        and not any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    )
