"""Authenticated requests that survive a dropped connection."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from meshcue.client import local_server
from meshcue.client.config import Config
from meshcue.client.transport import Json, Transport, UnreachableError
from meshcue.contract.operation import API_ROOT, OWNER_HEADER, WORKSPACE_HEADER, Input, Operation

_RETRY_PAUSES = (0, 0.3, 1)


class Session:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.may_start_server = True
        self._transport: Transport | None = None
        self._token = config.token
        self._aborted = False

    def abort(self) -> None:
        """From any thread: ends the request that is under way, for good."""
        self._aborted = True
        if transport := self._transport:
            transport.hang_up()

    def close(self) -> None:
        if self._transport:
            self._transport.close()
        self._transport = None

    def connect(self) -> Transport:
        if self._transport is None:
            if self.config.url:
                transport = Transport(self.config.url)
                transport.connect()
            else:
                found = local_server.connect(self.config.home, start=self.may_start_server)
                transport, self._token = found.transport, self.config.token or found.token
            self._transport = transport
        return self._transport

    def call(self, operation: Operation[Any, Any], request: Input, *, patient: bool = True) -> tuple[int, Json]:
        """One REST call. Unless `patient`, a long operation answers with its job at once."""
        fields = request.model_dump(mode="json", exclude_unset=True)
        path = operation.take_path(fields)
        headers = {} if patient else {"Prefer": "respond-async"}
        if not operation.read_only:
            headers["Idempotency-Key"] = secrets.token_hex(16)
        if not operation.has_body:
            return self.request(operation.method, f"{path}?{urlencode(fields, doseq=True)}", headers)
        body = json.dumps(fields).encode()
        return self.request(operation.method, path, headers | {"Content-Type": "application/json"}, lambda: body)

    def request(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: Callable[[], bytes | Iterable[bytes] | None] = lambda: None,
    ) -> tuple[int, Json]:
        """Sent again when no answer comes, which is safe: reads change nothing and writes are applied once."""
        pauses = iter(_RETRY_PAUSES)
        while True:
            try:
                transport = self.connect()
                return transport.send(method, API_ROOT + path, self._identity() | dict(headers), body())
            except UnreachableError:
                if self._transport and self._was_stopped():
                    self.may_start_server = False
                self.close()
                if self._aborted or (pause := next(pauses, None)) is None:
                    raise
                time.sleep(pause)

    def _was_stopped(self) -> bool:
        """A call outlives a crash of the local server, but does not undo `meshcue stop`."""
        record = None if self.config.url else self.config.home.server()
        return bool(record and not record.running)

    def fetch(self, url: str) -> bytes:
        """A signed address from an answer. Only its path is used, so nothing is asked of any other server."""
        return self.connect().exchange("GET", urlsplit(url).path, {})[1]

    def _identity(self) -> dict[str, str]:
        named = {WORKSPACE_HEADER: str(self.config.workspace), OWNER_HEADER: self.config.owner}
        headers = {name: quote(value, errors="replace") for name, value in named.items() if value}
        return headers | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
