"""Hints between processes, through the Redis channel layer.

Sockets and waits subscribe in their own process, and one relay a process joins that to Redis. So none of them fails or
blocks while Redis is away. A relay numbers what it sends, and whoever sees a gap has its listeners look for themselves.
"""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from itertools import count
from typing import Any

from channels.layers import get_channel_layer

_GROUP = "hints"
# A quiet relay still sends its number this often, so that the loss of its last hint shows too.
_BEAT_SECONDS = 1
_SEND_SECONDS = 3
_FORGET_SECONDS = 3600
_BACKLOG = 1000


class Relay:
    def __init__(self, local: Any, everyone: str) -> None:
        """`everyone` is a group that all listeners are in."""
        self._local = local
        self._everyone = everyone
        self._name = secrets.token_hex(8)
        self._numbers = count(1)
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue(_BACKLOG)
        self._tasks = [asyncio.create_task(self._send()), asyncio.create_task(self._receive())]

    async def group_send(self, group: str, hint: dict[str, Any]) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait(self._numbered(group=group, hint=hint))
        await self._local.group_send(group, hint)

    def _numbered(self, **fields: Any) -> dict[str, Any]:
        return {"sender": self._name, "number": next(self._numbers), **fields}

    async def _send(self) -> None:
        while True:
            try:
                async with asyncio.timeout(_BEAT_SECONDS):
                    message = await self._outbox.get()
            except TimeoutError:
                message = self._numbered()
            await _publish(message)

    async def _receive(self) -> None:
        shared: Any = get_channel_layer("shared")
        heard: dict[str, tuple[int, float]] = {}
        while True:
            try:
                channel = await shared.new_channel()
                await shared.group_add(_GROUP, channel)
                while True:
                    # Our own beats come back too, so silence means that the subscription is lost.
                    async with asyncio.timeout(_SEND_SECONDS + _BEAT_SECONDS):
                        message = await shared.receive(channel)
                    await self._deliver(message, heard)
            except Exception as error:
                logging.getLogger(__name__).warning("Hints from other processes do not arrive: %r", error)
                with suppress(Exception):
                    await shared.flush()
                await asyncio.sleep(_BEAT_SECONDS)

    async def _deliver(self, message: dict[str, Any], heard: dict[str, tuple[int, float]]) -> None:
        sender, now = message["sender"], time.monotonic()
        if sender not in heard:
            for gone in [name for name, (_, when) in heard.items() if now - when > _FORGET_SECONDS]:
                del heard[gone]
        last, _ = heard.get(sender, (0, now))
        heard[sender] = message["number"], now
        if "hint" in message and sender != self._name:
            await self._local.group_send(message["group"], message["hint"])
        if message["number"] != last + 1:
            await self._local.group_send(self._everyone, {"type": "hint.tick"})


def send_from_outside(group: str, hint: dict[str, Any]) -> None:
    """From a process that serves nobody, such as a local command."""
    asyncio.run(_publish({"sender": secrets.token_hex(8), "number": 1, "group": group, "hint": hint}))


async def _publish(message: dict[str, Any]) -> None:
    from redis import RedisError

    shared: Any = get_channel_layer("shared")
    with suppress(RedisError, OSError):
        async with asyncio.timeout(_SEND_SECONDS):
            await shared.group_send(_GROUP, message)
