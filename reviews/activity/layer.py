"""The channel layer inside one process.

Channels' own looks through every channel and group for expired entries at each message, so that n sockets cost n * n.
Here a listener's queue ends when it leaves its last group, which sockets and waits always do.
"""

import asyncio
import secrets
from collections import Counter
from typing import Any

from channels.layers import BaseChannelLayer


class LocalLayer(BaseChannelLayer):
    """Listeners share a message, and must not change it. One that is far behind is told to look for itself instead."""

    extensions = ("groups",)

    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[str, asyncio.Queue[dict[str, Any]]] = {}
        self._groups: dict[str, set[str]] = {}
        self._uses: Counter[str] = Counter()
        """By channel: its groups, and whoever is receiving from it."""

    async def new_channel(self, prefix: str = "") -> str:
        return f"local.{secrets.token_hex(12)}"

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        if (queue := self._queues.get(channel)) is None:
            return
        if queue.full():
            while not queue.empty():
                queue.get_nowait()
            queue.put_nowait({"type": "hint.tick"})
        queue.put_nowait(message)

    async def receive(self, channel: str) -> dict[str, Any]:
        self._use(channel)
        try:
            return await self._queues[channel].get()
        finally:
            self._let_go(channel)

    async def group_add(self, group: str, channel: str) -> None:
        members = self._groups.setdefault(group, set())
        if channel not in members:
            members.add(channel)
            self._use(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if channel in (members := self._groups.get(group, set())):
            members.remove(channel)
            self._let_go(channel)
            if not members:
                del self._groups[group]

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)

    def _use(self, channel: str) -> None:
        if channel not in self._queues:
            self._queues[channel] = asyncio.Queue(self.capacity)
        self._uses[channel] += 1

    def _let_go(self, channel: str) -> None:
        self._uses[channel] -= 1
        if not self._uses[channel]:
            del self._uses[channel], self._queues[channel]
