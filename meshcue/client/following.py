"""What the CLI does by itself: it gathers every page, and waits for as long as it is asked to."""

import math
import time
from typing import Any

from meshcue.client.desktop_client import DesktopClient
from meshcue.client.shortening import list_at
from meshcue.client.transport import Json, UnreachableError
from meshcue.contract import limits
from meshcue.contract.operation import Operation, parse

_LARGE_PAGE = 5_000
# After a crash, a service manager or a person gets this long to restart the server before `wait` does.
_RESTART_AFTER_SECONDS = 15


def call_to_the_end(client: DesktopClient, operation: Operation[Any, Any], arguments: Json) -> Json:
    if operation.name == "wait":
        return _wait(client, arguments, parse(operation.input, arguments).timeout)
    if not operation.paged or "limit" in arguments:
        return client.call(operation.name, arguments)
    arguments = arguments | {"limit": _LARGE_PAGE}
    answer = page = client.call(operation.name, arguments)
    while more := page.pop("more", None):
        del more["left_out"]
        page = client.call(operation.name, arguments | more)
        for path in operation.paged:
            list_at(answer, path).extend(list_at(page, path))
    return answer


def _wait(client: DesktopClient, arguments: Json, timeout: float | None) -> Json:
    """Outlives a restart of the server, but does not undo `meshcue stop`."""
    session = client.backend
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    session.connect()
    session.may_start_server = False
    lost_at = math.inf
    while True:
        left = max(deadline - time.monotonic(), 0)
        try:
            answer = client.call("wait", arguments | {"timeout": min(left, limits.WAIT_SECONDS)})
        except UnreachableError:
            if not left:
                raise
            lost_at = min(lost_at, time.monotonic())
            record = session.config.home.server()
            crashed = bool(record and record.running)
            session.may_start_server = crashed and time.monotonic() - lost_at > _RESTART_AFTER_SECONDS
            continue
        if answer["submission"] or time.monotonic() >= deadline:
            return answer
        lost_at, session.may_start_server = math.inf, False
