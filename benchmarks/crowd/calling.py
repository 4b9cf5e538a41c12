"""An HTTP client that does next to nothing, because it shares the cores with the server."""

import asyncio
import json
import re
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)
_TIMEOUT_SECONDS = 60
# The server closes a connection that has been idle for 60 s.
_IDLE_SECONDS = 45


@dataclass
class Tally:
    requests: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    acknowledged: list[tuple[float, float]] = field(default_factory=list)
    """When each mark was due, and the seconds from then until its answer."""
    reached: list[tuple[float, float]] = field(default_factory=list)
    """Likewise, once for each other page of its project, until that page holds the mark."""


class FailedCallError(Exception):
    pass


class Calls:
    """One caller's requests in one project, on as many kept connections as it needs at once."""

    def __init__(self, port: int, project: str, headers: dict[str, str], tally: Tally) -> None:
        self.port, self.project, self.headers, self.tally = port, project, headers, tally
        self._head = "".join(f"{name}: {value}\r\n" for name, value in {"Host": f"127.0.0.1:{port}", **headers}.items())
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter, float]] = []

    async def get(self, path: str) -> bytes:
        return await self._exchange("GET", path, "\r\n")

    async def post(self, path: str, **fields: Any) -> bytes:
        body = json.dumps(fields)
        head = f"Content-Type: application/json\r\nIdempotency-Key: {secrets.token_hex(16)}\r\n"
        return await self._exchange("POST", path, f"{head}Content-Length: {len(body)}\r\n\r\n{body}")

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer, used = self._idle.pop()
            if time.monotonic() - used < _IDLE_SECONDS:
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self.port)

    async def _exchange(self, method: str, path: str, rest: str) -> bytes:
        reader, writer = await self._connection()
        writer.write(f"{method} /api/v1/projects/{self.project}{path} HTTP/1.1\r\n{self._head}{rest}".encode())
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            head = await reader.readuntil(b"\r\n\r\n")
            length = _LENGTH.search(head)
            body = await reader.readexactly(int(length[1]) if length else 0)
        self._idle.append((reader, writer, time.monotonic()))
        self.tally.requests += 1
        if head[9:12] != b"200":
            raise FailedCallError(f"{head[9:12].decode()} for {method} {path.partition('?')[0]}")
        return body
