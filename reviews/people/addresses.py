"""Where a request came from, and by which address it and others reach the server."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest

from meshcue.lan import listener
from reviews.people import sessions


def claims_a_proxy(request: HttpRequest) -> bool:
    return "HTTP_X_FORWARDED_FOR" in request.META or "HTTP_X_FORWARDED_PROTO" in request.META


def is_proxied(request: HttpRequest) -> bool:
    """It came by the public URL, through a trusted proxy. A local client has the same address, but not the headers."""
    is_for_others = claims_a_proxy(request) or request.META.get("HTTP_HOST", "").lower() == settings.PUBLIC_HOST
    return bool(settings.PUBLIC_URL) and is_for_others and _is_trusted(request.META["REMOTE_ADDR"])


def client_of(request: HttpRequest) -> str:
    """Each proxy appends whom it heard from. The client may have made up all before the last untrusted entry."""
    client: str = request.META["REMOTE_ADDR"]
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",") if settings.PUBLIC_URL else []
    while hops and _is_trusted(client):
        try:
            client = str(ipaddress.ip_address(hops.pop().strip()))
        except ValueError:
            break
    return client


def _is_trusted(address: str) -> bool:
    return any(ipaddress.ip_address(address) in network for network in settings.TRUSTED_PROXIES)


def origin_of(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL) if is_proxied(request) else f"{request.scheme}://{request.get_host()}"


def public_origin_of(request: HttpRequest) -> str:
    """A link for someone else must not name loopback when the server can also be reached from the network."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    if (host := settings.LAN_HOST or listener.address) and sessions.is_on_this_computer(request):
        return f"http://{host}:{request.get_port()}"
    return origin_of(request)
