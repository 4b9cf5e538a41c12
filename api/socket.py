"""A page's WebSocket: events in order, and its presence for as long as it is open."""

import asyncio
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.contrib.sessions.models import Session
from django.http import QueryDict
from django.utils import timezone
from pydantic import ValidationError

from api import guard
from api.auth import bearer_caller
from api.errors import UNAUTHENTICATED
from api.threads import in_thread
from meshcue.contract.errors import MeshCueError
from meshcue.contract.socket import SocketPresence, SocketShowing
from reviews.activity import events, hints, presence
from reviews.models import Person, Project
from reviews.people import access
from reviews.people.callers import Caller, caller_by

_CLOSE_BASE = 4000


class ProjectSocket(AsyncJsonWebsocketConsumer):
    caller: Caller
    project: Project
    ticker: asyncio.Task[None] | None = None
    showing = SocketShowing()
    seen = 0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels closes old connections before each message on one shared thread, which would queue every socket.
        await getattr(self, message["type"].replace(".", "_"))(message)

    @property
    def _groups(self) -> tuple[str, str]:
        return hints.project_group(self.project.pk), hints.ACCESS_GROUP

    async def connect(self) -> None:
        self.headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        # A browser always sends Origin, so a cookie without one does not come from our page.
        origin = self.headers.get("origin", None if "authorization" in self.headers else "")
        if guard.refusal(self.headers.get("host", ""), origin):
            await self.close()
            return
        await self.accept()
        if not await self._is_admitted():
            return
        for group in self._groups:
            await self.channel_layer.group_add(group, self.channel_name)
        after = QueryDict(self.scope["query_string"]).get("after", "")
        latest = self.project.last_event
        self.seen = min(int(after[:12]), latest) if after.isdecimal() else latest
        self.ticker = asyncio.create_task(self._tick())
        await self._enter()
        await self._catch_up()

    async def disconnect(self, code: int) -> None:
        if self.ticker:
            self.ticker.cancel()
            for group in self._groups:
                await self.channel_layer.group_discard(group, self.channel_name)
            await in_thread(presence.leave, self.channel_name, self.project)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **unused: Any) -> None:
        try:
            self.showing = SocketShowing.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(_CLOSE_BASE + 422)
            return
        if self.ticker:
            await self._enter()

    async def hint_event(self, hint: hints.Hint) -> None:
        if hint["event"]["number"] == self.seen + 1:
            await self._forward(hint)
        elif hint["event"]["number"] > self.seen:
            await self._catch_up()

    async def hint_presence(self, hint: hints.Hint) -> None:
        await self.send_json(SocketPresence().wire())

    async def hint_cleared(self, hint: hints.Hint) -> None:
        await self._enter()

    async def hint_access(self, hint: hints.Hint) -> None:
        await self._is_admitted()

    async def hint_tick(self, hint: hints.Hint) -> None:
        if await self._is_admitted():
            if not await in_thread(presence.renew, self.channel_name):
                await self._enter()
            await self._catch_up()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(presence.RENEW_SECONDS)
            # Through the channel, so that it takes its turn with the other messages.
            await self.channel_layer.send(self.channel_name, {"type": "hint.tick"})

    async def _enter(self) -> None:
        if self.caller.person:
            await in_thread(presence.enter, self.channel_name, self.project, self.caller, self.showing)

    async def _catch_up(self) -> None:
        for hint in await in_thread(events.after, self.project, self.seen):
            await self._forward(hint)

    async def _forward(self, hint: hints.Hint) -> None:
        self.seen = hint["event"]["number"]
        if hint["private_to"] in ("", self.caller.key):
            await self.send_json(hint["event"])

    async def _is_admitted(self) -> bool:
        try:
            self.caller, self.project = await in_thread(self._admit)
        except MeshCueError as error:
            await self.close(_CLOSE_BASE + error.status)
            return False
        return True

    def _admit(self) -> tuple[Caller, Project]:
        scope: Any = self.scope
        caller = None
        if "authorization" in self.headers:
            caller = bearer_caller(self.headers["authorization"])
        elif isinstance(scope["user"], Person):
            session = Session.objects.filter(pk=scope["session"].session_key, expire_date__gt=timezone.now())
            caller = caller_by(Caller(scope["user"]).reference) if session.exists() else None
        if not caller:
            raise MeshCueError.of(UNAUTHENTICATED.problem)
        return caller, access.admit(caller, scope["url_route"]["kwargs"].get("project", ""))
