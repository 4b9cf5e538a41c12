"""One attempt at a delivery, signed by the Standard Webhooks scheme."""

import base64
import hmac
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

import truststore

from meshcue import __version__
from reviews.webhooks import addresses

if TYPE_CHECKING:
    from reviews.models import Delivery, Webhook

# OpenClaw takes up to 15 s to admit a run.
ANSWER_SECONDS = 20
_CONNECT_SECONDS = 10
_SECRET_PREFIX = "whsec_"
OWN_HEADERS = frozenset(
    {"host", "connection", "content-type", "content-length", "transfer-encoding", "user-agent", "idempotency-key"}
    | {"webhook-id", "webhook-timestamp", "webhook-signature"}
)
_FAULTS: tuple[tuple[type[Exception], str], ...] = (
    (addresses.RefusedAddressError, "The host's address is link-local, which is refused."),
    (socket.gaierror, "The host's name was not found."),
    (ConnectionRefusedError, "The connection was refused."),
    (ssl.SSLCertVerificationError, "The receiver's certificate is not trusted."),
    (ssl.SSLError, "TLS could not be set up."),
    (TimeoutError, "The receiver did not answer in time."),
    (OSError, "The connection failed."),
    (HTTPException, "The answer was not HTTP."),
)


@dataclass(frozen=True)
class Outcome:
    text: str
    """Our own words: a receiver's or a library's could repeat the address or the secret header."""
    status: int = 0
    retry_after: int = 0

    @property
    def delivered(self) -> bool:
        return 200 <= self.status < 300


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def post(webhook: "Webhook", delivery: "Delivery", seconds: float = ANSWER_SECONDS) -> Outcome:
    """It follows no redirect, uses no proxy and reads no body."""
    parts, deadline = urlsplit(webhook.url), time.monotonic() + seconds
    host, port = addresses.endpoint(parts)
    target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), safe="%/?:@!$&'()*+,;=[]")
    try:
        with (
            addresses.connect(host, port, _CONNECT_SECONDS) as plain,
            _cut_off_at(deadline, plain),
            closing(HTTPConnection(host, port)) as connection,
        ):
            plain.settimeout(seconds)
            secure = parts.scheme == "https"
            connection.default_port = 443 if secure else 80
            connection.sock = _tls().wrap_socket(plain, server_hostname=host) if secure else plain
            connection.request("POST", target, delivery.body.encode(), _headers(webhook, delivery))
            with connection.getresponse() as response:
                return _answered(response.status, response.getheader("Retry-After", ""))
    except (OSError, HTTPException) as error:
        fault = TimeoutError() if time.monotonic() >= deadline else error
        return Outcome(next(text for kind, text in _FAULTS if isinstance(fault, kind)))


def _headers(webhook: "Webhook", delivery: "Delivery") -> dict[str, str]:
    now = str(int(time.time()))
    key = base64.b64decode(webhook.secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{delivery.message_id}.{now}.{delivery.body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"MeshCue/{__version__}",
        "Idempotency-Key": delivery.message_id,
        "webhook-id": delivery.message_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    return headers | ({webhook.header_name: webhook.header_value} if webhook.header_name else {})


def _answered(status: int, retry_after: str) -> Outcome:
    redirect = ", a redirect, which is not followed" if 300 <= status < 400 else ""
    return Outcome(f"HTTP {status}{redirect}.", status, int(retry_after[:9]) if retry_after.isdecimal() else 0)


@contextmanager
def _cut_off_at(deadline: float, connection: socket.socket) -> Iterator[None]:
    """A socket's own time-out starts again at every byte, so a receiver that drips would never meet it."""
    if time.monotonic() >= deadline:
        raise TimeoutError
    # A copy, because TLS takes the original over.
    with connection.dup() as copy:

        def cut() -> None:
            with suppress(OSError):
                copy.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


@cache
def _tls() -> ssl.SSLContext:
    # The system's own store: some builds of Python have no certificates, and a company's are installed there.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
