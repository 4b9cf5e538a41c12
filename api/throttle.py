"""At most one of a kind of message in each interval."""

import asyncio
from collections.abc import Awaitable, Callable


class Throttle:
    """The first offer runs at once. Of those made during the pause after it, only the last runs."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._next: Callable[[], Awaitable[None]] | None = None
        self._task: asyncio.Task[None] | None = None

    def offer(self, send: Callable[[], Awaitable[None]]) -> None:
        self._next = send
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        while send := self._next:
            self._next = None
            await send()
            await asyncio.sleep(self._seconds)
