"""What the CLI does by itself: it gathers every page, and waits for as long as it is asked to."""

import math
import time
from collections.abc import Callable
from typing import Any

from meshcue.client.desktop_client import DesktopClient
from meshcue.client.shortening import list_at
from meshcue.client.transport import Json
from meshcue.contract import limits
from meshcue.contract.approvals import DECIDED
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Operation, parse

_LARGE_PAGE = 5_000
# After a crash, a service manager or a person gets this long to restart the server before `wait` does.
_RESTART_AFTER_SECONDS = 15
_PAUSE_SECONDS = 0.3


def call_to_the_end(client: DesktopClient, operation: Operation[Any, Any], arguments: Json) -> Json:
    if operation.name == "wait":
        timeout = parse(operation.input, arguments).timeout
        return _wait(client, "wait", arguments, timeout, lambda answer: bool(answer["submission"]))
    if operation.name == "approval":
        return _approval(client, arguments, parse(operation.input, arguments).timeout)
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


def _approval(client: DesktopClient, arguments: Json, timeout: float) -> Json:
    now = client.call("approval", arguments | {"timeout": 0})
    if not timeout or now["state"] in DECIDED:
        return now
    # By name from here on, or the approval of a version that is published meanwhile would pass for this one's.
    named = arguments | {"version": now["version"]}
    return _wait(client, "approval", named, timeout, lambda answer: answer["state"] in DECIDED)


def _wait(
    client: DesktopClient, name: str, arguments: Json, timeout: float | None, ends: Callable[[Json], bool]
) -> Json:
    """Outlives a restart of the server or its database, but does not undo `meshcue stop`."""
    session = client.backend
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    session.connect()
    # Tried again here instead, each time with the time that is left.
    session.may_start_server, session.retry_seconds = False, 0
    lost_at = math.inf
    while True:
        left = max(deadline - time.monotonic(), 0)
        try:
            answer = client.call(name, arguments | {"timeout": min(left, limits.WAIT_SECONDS)})
        except MeshCueError as error:
            if error.code != Code.SERVER_UNAVAILABLE or not left or session.aborted.is_set():
                raise
            time.sleep(_PAUSE_SECONDS)
            lost_at = min(lost_at, time.monotonic())
            record = session.config.home.server()
            crashed = bool(record and record.running)
            session.may_start_server = crashed and time.monotonic() - lost_at > _RESTART_AFTER_SECONDS
            continue
        if ends(answer) or time.monotonic() >= deadline:
            return answer
        lost_at, session.may_start_server = math.inf, False
