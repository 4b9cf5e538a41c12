"""Wake-ups for sockets and waits. A hint can be lost, so whoever gets one also looks at the database now and then."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

from reviews.activity.relay import Relay, send_from_outside

Hint = dict[str, Any]
ACCESS_GROUP = "access"
_loop: asyncio.AbstractEventLoop | None = None
_relay: Relay | None = None


def use_loop(loop: asyncio.AbstractEventLoop) -> None:
    """Called on that loop."""
    global _loop, _relay
    if loop is not _loop:
        _relay = Relay(_layer(), ACCESS_GROUP) if settings.REDIS_URL else None
        _loop = loop


def project_group(project_id: int) -> str:
    return f"project.{project_id}"


def job_group(job_id: str) -> str:
    return f"job.{job_id}"


def send_on_commit(group: str, hint: Hint) -> None:
    transaction.on_commit(lambda: send(group, hint))


def send(group: str, hint: Hint) -> None:
    if _loop:
        # async_to_sync would run the send on a new loop, which the receivers' loop notices up to a second late.
        asyncio.run_coroutine_threadsafe((_relay or _layer()).group_send(group, hint), _loop)
    elif settings.REDIS_URL:
        send_from_outside(group, hint)


async def send_here(group: str, hint: Hint) -> None:
    """To this process's listeners alone."""
    await _layer().group_send(group, hint)


@asynccontextmanager
async def subscribed(*groups: str) -> AsyncIterator[Callable[[float], Awaitable[Hint | None]]]:
    """Gives a function that waits so many seconds for the next hint."""
    layer = _layer()
    channel = await layer.new_channel()
    for group in groups:
        await layer.group_add(group, channel)

    async def next_hint(seconds: float) -> Hint | None:
        try:
            async with asyncio.timeout(seconds):
                hint: Hint = await layer.receive(channel)
        except TimeoutError:
            return None
        return hint

    try:
        yield next_hint
    finally:
        for group in groups:
            await layer.group_discard(group, channel)


def _layer() -> Any:
    return get_channel_layer()
