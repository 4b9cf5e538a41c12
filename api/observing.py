"""Around every request: its id, its line in the log, its metrics, and its place among those that a stop waits for."""

import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextvars import copy_context
from typing import Any

from django.conf import settings

from api import stopping
from meshcue import logs

_ID = re.compile(rb"[\w-]{8,64}")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_PLACES = ("api", "static", "admin", "mcp", "healthz", "metrics")
# No status was sent. nginx logs the same number.
_HUNG_UP = 499
_log = logging.getLogger("meshcue.requests")

if settings.METRICS_TOKEN:
    from api import metrics


async def observed(application: Callable[..., Awaitable[None]], scope: Any, receive: Any, send: Any) -> None:
    given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
    place = scope["path"][1:].partition("/")[0]
    trace = logs.Trace(given.decode() if _ID.fullmatch(given) else secrets.token_hex(8))
    trace.route = place if place in _PLACES else "page"
    logs.trace.set(trace)
    status, began = _HUNG_UP, time.perf_counter()

    async def send_with_id(message: dict[str, Any]) -> None:
        nonlocal status
        if message["type"] == "http.response.start":
            status = message["status"]
            message["headers"] = [*message.get("headers", ()), (b"X-Request-ID", trace.id.encode())]
            # Nobody can connect any more, so whoever has a job to ask about keeps their connection.
            if stopping.has_begun() and status != 202 and trace.route != "job":
                message["headers"].append((b"Connection", b"close"))
        await send(message)

    try:
        with stopping.awaited():
            await application(scope, receive, send_with_id)
    finally:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        _record(trace, method, status, time.perf_counter() - began)


def refused(status: int) -> str:
    """For a body that is turned away before the application sees its request. It gives the request's id."""
    trace, context = logs.Trace(secrets.token_hex(8), "body"), copy_context()
    context.run(logs.trace.set, trace)
    context.run(_record, trace, "other", status, 0)
    return trace.id


def _record(trace: logs.Trace, method: str, status: int, seconds: float) -> None:
    level = logging.WARNING if status >= 500 or status == 429 else logging.INFO
    fields = {"method": method, "status": status, "ms": round(seconds * 1000, 1)}
    _log.log(level, "%s %s %s", method, trace.route, status, extra={"fields": fields})
    if settings.METRICS_TOKEN:
        metrics.count(trace.route, status, seconds)
