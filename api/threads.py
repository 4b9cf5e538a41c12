"""Database work from a coroutine."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """On any free thread, so one slow query delays no other; and no connection stays open while the caller waits."""
    result: T = await DatabaseSyncToAsync(function, thread_sensitive=False)(*args, **kwargs)
    return result
