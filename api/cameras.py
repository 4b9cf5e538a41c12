"""Following another person's view. It travels through the channel layer alone, and only while someone follows."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

from api.throttle import Throttle
from meshcue.contract.drawing.views import View
from meshcue.contract.message import Message
from meshcue.contract.socket import SocketFollowed, SocketView
from reviews.activity import hints, presence

_VIEW_SECONDS = 1 / 15


class Cameras:
    """One page's side of it, as leader and as follower. Groups are per project, so a view never leaves its own."""

    def __init__(
        self, layer: Any, channel: str, project_id: int, person: int, tell: Callable[[Message], Awaitable[None]]
    ) -> None:
        self._layer, self._channel, self._person, self._tell = layer, channel, person, tell
        self._prefix = hints.project_group(project_id)
        self._leader: int | None = None
        self._followers: dict[str, float] = {}
        """When each one's wish runs out, by channel: a process that crashes cannot take it back."""
        self._views = Throttle(_VIEW_SECONDS)

    def _pages_of(self, person: int) -> str:
        return f"{self._prefix}.pages.{person}"

    def _followers_of(self, person: int) -> str:
        return f"{self._prefix}.followers.{person}"

    async def open(self) -> None:
        await self._layer.group_add(self._pages_of(self._person), self._channel)
        # Those who followed this person's last page go on with this one.
        hints.send(self._followers_of(self._person), {"type": "hint.leader"})

    async def close(self) -> None:
        self._views.cancel()
        await self.follow(None)
        await self._layer.group_discard(self._pages_of(self._person), self._channel)

    async def follow(self, person: int | None) -> None:
        if self._leader is not None:
            await self._layer.group_discard(self._followers_of(self._leader), self._channel)
            self.ask(following=False)
        self._leader = person
        if person is not None:
            await self._layer.group_add(self._followers_of(person), self._channel)
            self.ask()

    def ask(self, *, following: bool = True) -> None:
        if self._leader is not None:
            wish = {"type": "hint.follower", "channel": self._channel, "following": following}
            hints.send(self._pages_of(self._leader), wish)

    async def renew(self) -> None:
        await self._layer.group_add(self._pages_of(self._person), self._channel)
        if self._leader is not None:
            await self._layer.group_add(self._followers_of(self._leader), self._channel)
            self.ask()
        await self._keep({channel: end for channel, end in self._followers.items() if end > time.monotonic()})

    async def note_follower(self, hint: hints.Hint) -> None:
        others = {channel: end for channel, end in self._followers.items() if channel != hint["channel"]}
        if hint["following"] and hint["channel"] != self._channel:
            others[hint["channel"]] = time.monotonic() + presence.LIFETIME.total_seconds()
        await self._keep(others)

    async def _keep(self, followers: dict[str, float]) -> None:
        changed = len(followers) != len(self._followers)
        self._followers = followers
        if changed:
            await self._tell(SocketFollowed(followers=len(followers)))

    def look(self, version: str | None, view: View) -> None:
        async def send() -> None:
            seen = SocketView(person=self._person, version=version, view=view).wire()
            hint = {"type": "hint.view", "channel": self._channel, "seen": seen}
            hints.send(self._followers_of(self._person), hint)

        if self._followers:
            self._views.offer(send)

    def wants(self, hint: hints.Hint) -> bool:
        return bool(hint["seen"]["person"] == self._leader and hint["channel"] != self._channel)
