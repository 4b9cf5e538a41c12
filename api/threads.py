"""Blocking work from a coroutine, on threads that last, so that each opens SQLite once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

from django.conf import settings

from models3d import database

P = ParamSpec("P")
T = TypeVar("T")

# They start on demand. So many, because a thread may wait a long time for a worker.
_any = ThreadPoolExecutor(256, "call")
# Reading SQLite keeps the interpreter busy, so more threads would only take turns away from the one that is writing.
_readers = _any if settings.ON_POSTGRES else ThreadPoolExecutor(2, "reader")


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """On any free thread, so one slow call delays no other. No Postgres connection is held while the caller waits."""
    return await _run(_any, lambda: function(*args, **kwargs))


async def in_turn(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For short work that many ask for at the same instant, as pages do after an event. It must not await geometry."""
    return await _run(_readers, lambda: function(*args, **kwargs))


def _run(threads: ThreadPoolExecutor, work: Callable[[], T]) -> "asyncio.Future[T]":
    def work_and_release() -> T:
        try:
            return work()
        finally:
            database.release()

    return asyncio.get_running_loop().run_in_executor(threads, copy_context().run, work_and_release)
