"""Long polls."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from api.threads import in_thread
from meshcue.contract import limits
from reviews.activity import hints

T = TypeVar("T")
# Without a hint, look this often anyway: hints can be lost.
_LOOK_SECONDS = 5


async def wait_for(
    group: str,
    look: Callable[[], T | None],
    seconds: float,
    *,
    matters: Callable[[hints.Hint], bool] = lambda hint: True,
    before_waiting: Callable[[], Awaitable[None]] | None = None,
) -> T | None:
    """The first thing that `look` finds in the database, or None when the time is up."""
    deadline = time.monotonic() + min(seconds, limits.WAIT_SECONDS)
    # Subscribed before the first look, so that nothing can arrive unnoticed between the two.
    async with hints.subscribed(group) as next_hint:
        found = await in_thread(look)
        if found is None and seconds and before_waiting:
            await before_waiting()
        next_look = time.monotonic() + _LOOK_SECONDS
        while found is None and time.monotonic() < deadline:
            hint = await next_hint(min(deadline, next_look) - time.monotonic())
            if hint is None or matters(hint):
                found = await in_thread(look)
                next_look = time.monotonic() + _LOOK_SECONDS
    return found
