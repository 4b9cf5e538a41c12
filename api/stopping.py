"""A graceful stop: waits and sockets are told to come back, and requests and jobs get time to finish."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from models3d import leases
from reviews.activity import hints

_LOOK_SECONDS = 0.02
# Work that has just ended may be followed at once by more: a job by the call that fetches its answer.
_LULL_SECONDS = 0.25
_deadline: float | None = None
_running = 0
_log = logging.getLogger(__name__)


def has_begun() -> bool:
    return _deadline is not None


@contextmanager
def awaited() -> Iterator[None]:
    """On the event loop."""
    global _running
    _running += 1
    try:
        yield
    finally:
        _running -= 1


def hurry() -> None:
    global _deadline
    _deadline = 0


async def drain() -> None:
    global _deadline
    _deadline = time.monotonic() + settings.DRAIN_SECONDS
    await hints.send_here(hints.ACCESS_GROUP, {"type": "hint.stopping"})
    lull_ends = 0.0
    while (now := time.monotonic()) < _deadline:
        if leases.names():
            lull_ends = now + _LULL_SECONDS
        elif not _running and now >= lull_ends:
            break
        await asyncio.sleep(_LOOK_SECONDS)
    else:
        _log.warning("Stopping with %s calls and %s jobs unfinished", _running, len(leases.names()))
    # The last answers are still in their connections' buffers.
    await asyncio.sleep(_LOOK_SECONDS)
