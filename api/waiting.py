"""Long polls."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from django.db import Error

from api import stopping
from api.call import Call
from api.errors import UNAUTHENTICATED
from api.threads import in_turn
from meshcue.contract import limits
from meshcue.contract.errors import MeshCueError
from models3d import database
from reviews.activity import hints
from reviews.people import access
from reviews.people.signed_in import stored_session

T = TypeVar("T")
# Without a hint, look this often anyway: hints can be lost.
_LOOK_SECONDS = 5


async def wait_for(
    call: Call,
    group: str,
    look: Callable[[], T | None],
    seconds: float,
    *,
    matters: Callable[[hints.Hint], bool] = lambda hint: True,
    before_waiting: Callable[[], Awaitable[None]] | None = None,
    outlasts_stop: bool = False,
) -> T | None:
    """The first thing that `look` finds, or None when the time is up or the server stops. It ends when access does."""

    def look_if_admitted() -> T | None:
        caller = call.caller.afresh()
        if call.session_key and not stored_session(call.session_key):
            raise MeshCueError.of(UNAUTHENTICATED.problem)
        if call.found_project:
            access.admit(caller, call.project.slug)
        return look()

    deadline = time.monotonic() + min(seconds, limits.WAIT_SECONDS)
    # Subscribed before the first look, so that nothing can arrive unnoticed between the two.
    async with hints.subscribed(group, hints.ACCESS_GROUP) as next_hint:
        found = await in_turn(look)
        if found is None and seconds and before_waiting:
            await before_waiting()
        next_look = time.monotonic() + _LOOK_SECONDS
        while found is None and time.monotonic() < deadline and (outlasts_stop or not stopping.has_begun()):
            hint = await next_hint(min(deadline, next_look) - time.monotonic())
            if hint is None or hint["type"] in ("hint.access", "hint.tick") or matters(hint):
                try:
                    found = await in_turn(look_if_admitted)
                except Error as error:
                    # A wait outlasts a restart of the database, but never says "nothing" without having looked.
                    if not database.is_outage(error) or time.monotonic() >= deadline:
                        raise
                next_look = time.monotonic() + _LOOK_SECONDS
    return found
