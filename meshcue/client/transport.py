"""HTTP to one server. The standard library's client starts several times faster than any other, and uses no proxy."""

import http.client
import json
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError, Problem

Json = dict[str, Any]
_GATEWAY_STATUSES = (502, 503, 504)


class UnreachableError(MeshCueError):
    """No answer came from MeshCue."""


class CutOffError(UnreachableError):
    """The request had begun, so it may or may not have been applied."""


def _secure_connection(host: str, timeout: float) -> http.client.HTTPConnection:
    """With the system's own trust: Python's installer for macOS sets up no certificates."""
    import ssl

    import truststore

    return http.client.HTTPSConnection(host, timeout=timeout, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


class Transport:
    """One connection, kept open between requests. Not for use by two threads at once."""

    def __init__(self, url: str, timeout: float = limits.WAIT_SECONDS + 20) -> None:
        self.url = url.rstrip("/")
        try:
            parts = urlsplit(self.url if "://" in self.url else f"http://{self.url}")
            kinds: dict[str, Callable[..., http.client.HTTPConnection]]
            kinds = {"http": http.client.HTTPConnection, "https": _secure_connection}
            self._connection = kinds[parts.scheme](parts.netloc, timeout=timeout)
        except (KeyError, ValueError, http.client.InvalidURL):
            remedy = "Set MESHCUE_URL to something like http://192.168.1.20:8765."
            raise MeshCueError(Code.INVALID_INPUT, f"{url} is not a server's address.", remedy) from None
        # Never reconnect unasked: by then another program may have the port, and it would get the token.
        self._connection.auto_open = 0

    def set_timeout(self, seconds: float) -> None:
        self._connection.timeout = seconds
        if self._connection.sock:
            self._connection.sock.settimeout(seconds)

    def connect(self) -> None:
        try:
            self._connection.connect()
        except OSError as error:
            raise self._unreachable(UnreachableError, error) from None

    def close(self) -> None:
        self._connection.close()

    def hang_up(self) -> None:
        """Unlike `close`, this wakes a thread that is waiting for an answer."""
        with suppress(OSError):
            if connected := self._connection.sock:
                connected.shutdown(socket.SHUT_RDWR)

    def send(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | Iterable[bytes] | None = None
    ) -> tuple[int, Json]:
        response = self._ask(method, path, headers, body)
        with self._reading():
            return response.status, self._json(response.status, response.read())

    def download(self, path: str) -> Iterator[bytes]:
        response = self._ask("GET", path, {}, None)
        with self._reading():
            while chunk := response.read(limits.MIB):
                yield chunk
            # When it is read in pieces, a body that is cut short just ends.
            if response.length:
                raise http.client.IncompleteRead(b"", response.length)

    def _ask(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | Iterable[bytes] | None
    ) -> http.client.HTTPResponse:
        with self._reading():
            # A server that refuses a body may hang up before all of it is sent, and has then said why.
            with suppress(ConnectionError):
                self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            if response.status < 300:
                return response
            content = response.read()
        try:
            problem = Problem.model_validate(self._json(response.status, content)["error"])
        except (ValueError, KeyError):
            raise self._stranger(response.status) from None
        raise MeshCueError.of(problem)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise self._unreachable(CutOffError, error) from None

    def _json(self, status: int, content: bytes) -> Json:
        try:
            return dict(json.loads(content))
        except (ValueError, TypeError):
            raise self._stranger(status) from None

    def _stranger(self, status: int) -> UnreachableError:
        cause = f"{self.url} answered with status {status}, but not as MeshCue does."
        kind = CutOffError if status in _GATEWAY_STATUSES else UnreachableError
        return kind(Code.SERVER_UNAVAILABLE, cause, "Check the address, and any proxy.")

    def _unreachable(self, kind: type[UnreachableError], error: Exception) -> UnreachableError:
        cause = f"No answer from {self.url}: {str(error) or type(error).__name__}."
        return kind(Code.SERVER_UNAVAILABLE, cause, "Check that the server runs there, then call again.")
