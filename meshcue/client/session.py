"""Authenticated requests that survive a dropped connection, a restart of the server and one of its database."""

import io
import json
import math
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import IO, Any, TypeVar
from urllib.parse import quote, urlencode, urlsplit

from meshcue.client import local_server
from meshcue.client.config import Config
from meshcue.client.transport import CutOffError, Json, Transport, UnreachableError
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import API_ROOT, OWNER_HEADER, WORKSPACE_HEADER, Input, Operation

T = TypeVar("T")
RETRY_SECONDS = 20
# The last is repeated. An address at which no server has shown itself gets only these tries.
_RETRY_PAUSES = (0, 0.3, 1)
_IN_DOUBT = "It may have been applied, so look before you send it again."


@dataclass
class _Begun:
    """A call that was answered with a job."""

    job: str
    send_again: Callable[[], tuple[int, Json]]
    gives_up: float = math.inf


class Session:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.may_start_server = True
        self.retry_seconds: float = RETRY_SECONDS
        """From a request's first failure."""
        self._transport: Transport | None = None
        self._token = config.token
        self.aborted = Event()
        self._has_met_server = False
        self._begun: _Begun | None = None

    def abort(self) -> None:
        """From any thread: ends the request that is under way, for good."""
        self.aborted.set()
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
        path, body = operation.take_path(fields), None
        headers = {} if operation.read_only else {"Idempotency-Key": secrets.token_hex(16)}
        if operation.has_body:
            headers["Content-Type"], body = "application/json", json.dumps(fields).encode()
        else:
            path += f"?{urlencode(fields, doseq=True)}"
        send = partial(self.request, operation.method, path, body=lambda: body)
        hurried = headers | {"Prefer": "respond-async"}
        status, answer = send(headers if patient else hurried)
        if status == 202:
            self._begun = _Begun(answer["job"]["id"], partial(send, hurried))
        return status, self._resumed(answer) if operation.name == "job" else answer

    def _resumed(self, answer: Json) -> Json:
        """A job of ours that an outage has ended is begun again, with the same key, and the new one takes its place."""
        job, begun = answer["job"], self._begun
        if not begun or job["id"] != begun.job or job.get("error", {}).get("code") != Code.SERVER_UNAVAILABLE:
            return answer
        begun.gives_up = min(begun.gives_up, time.monotonic() + self.retry_seconds)
        if time.monotonic() >= begun.gives_up or self.aborted.wait(_RETRY_PAUSES[1]):
            return answer
        status, again = begun.send_again()
        if status != 202:
            return {"job": {"id": job["id"], "operation": job["operation"], "status": "done", "answer": again}}
        begun.job = again["job"]["id"]
        return again

    def request(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: Callable[[], bytes | Iterable[bytes] | None] = lambda: None,
    ) -> tuple[int, Json]:
        return self._retried(
            lambda transport: transport.send(method, API_ROOT + path, self._identity() | dict(headers), body()),
            writes="Idempotency-Key" in headers,
        )

    def fetch(self, url: str) -> bytes:
        self.download(url, content := io.BytesIO())
        return content.getvalue()

    def download(self, url: str, file: IO[bytes]) -> None:
        """A signed address from an answer. Only its path is used, so nothing is asked of any other server."""

        def attempt(transport: Transport) -> None:
            file.truncate(file.seek(0))
            file.writelines(transport.download(urlsplit(url).path))

        self._retried(attempt)

    def _retried(self, send: Callable[[Transport], T], *, writes: bool = False) -> T:
        """Sent again after no answer or a 503, which is safe: reads change nothing and writes are applied once."""
        failures, gives_up, in_doubt = 0, math.inf, False
        while True:
            try:
                answer = send(self.connect())
            except MeshCueError as error:
                is_answer = self._transport is not None and not isinstance(error, UnreachableError)
                self._has_met_server |= is_answer or isinstance(error, CutOffError)
                if not (isinstance(error, UnreachableError) or (is_answer and error.code == Code.SERVER_UNAVAILABLE)):
                    raise
                in_doubt |= writes and isinstance(error, CutOffError)
                was_stopped = self._was_stopped()
                if self._transport and was_stopped:
                    self.may_start_server = False
                self.close()
                gives_up = min(gives_up, time.monotonic() + self.retry_seconds)
                may_return = self._has_met_server and not was_stopped and time.monotonic() < gives_up
                is_last = not may_return and (is_answer or failures >= len(_RETRY_PAUSES))
                if is_last or self.aborted.wait(_RETRY_PAUSES[min(failures, len(_RETRY_PAUSES) - 1)]):
                    raise error.of(error.problem, next=_IN_DOUBT) if in_doubt else error from None
                failures += 1
            else:
                self._has_met_server = True
                return answer

    def _was_stopped(self) -> bool:
        """A call outlives a crash of the local server, but does not undo `meshcue stop`."""
        record = None if self.config.url else self.config.home.server()
        return bool(record and not record.running)

    def _identity(self) -> dict[str, str]:
        named = {WORKSPACE_HEADER: str(self.config.workspace), OWNER_HEADER: self.config.owner}
        headers = {name: quote(value, errors="replace") for name, value in named.items() if value}
        return headers | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
