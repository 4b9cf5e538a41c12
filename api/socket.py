"""A page's WebSocket: events in order, others' cameras, and its presence for as long as it is open."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db import Error
from django.http import QueryDict
from pydantic import TypeAdapter, ValidationError

from api import guard, shares, stopping
from api.auth import bearer_caller
from api.cameras import Cameras
from api.errors import UNAUTHENTICATED
from api.threads import in_turn
from api.throttle import Throttle
from meshcue.contract.errors import MeshCueError
from meshcue.contract.message import Message
from meshcue.contract.socket import SocketDrafts, SocketFollow, SocketLook, SocketPresence, SocketShowing
from models3d import database
from reviews.activity import events, hints, presence
from reviews.models import Person, Project
from reviews.people import access, trust
from reviews.people.callers import Caller, caller_by
from reviews.people.signed_in import stored_session
from reviews.projects import versions
from reviews.sources import drafts

_CLOSE_BASE = 4000
# A page answers each of these hints with a request.
_HINT_SECONDS = 0.5
_FROM_PAGE: TypeAdapter[SocketLook | SocketFollow | SocketShowing] = TypeAdapter(
    SocketLook | SocketFollow | SocketShowing
)


class ProjectSocket(AsyncJsonWebsocketConsumer):
    caller: Caller
    project: Project
    held: ExitStack
    ticker: asyncio.Task[None] | None = None
    cameras: Cameras | None = None
    """An agent has none."""
    showing = SocketShowing()
    seen = 0
    sees_drafts = False
    ended = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Daphne cancels this ten seconds after the page has gone. One that waits for the database must still leave.
        await asyncio.shield(self._serve(scope, receive, send))

    async def _serve(self, scope: Any, receive: Any, send: Any) -> None:
        with ExitStack() as self.held:
            await super().__call__(scope, receive, send)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # A client can ignore our closing frame, and must neither hear nor say anything after it.
        if self.ended and message["type"] != "websocket.disconnect":
            return
        # Channels closes old connections before each message on one shared thread, which would queue every socket.
        try:
            await getattr(self, message["type"].replace(".", "_"))(message)
        except StopConsumer:
            raise
        except MeshCueError as refusal:
            await self._end(refusal.status)
        except Exception as error:
            if not database.is_outage(error):
                logging.getLogger(__name__).exception("A page's socket failed")
            elif message["type"].startswith("hint."):
                return  # The next tick catches up.
            # Ended properly, so that its timers stop; the page connects again.
            await self._end(503)

    async def connect(self) -> None:
        self.headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        # A browser always sends Origin, so a cookie without one does not come from our page.
        origin = self.headers.get("origin", None if "authorization" in self.headers else "")
        if guard.refusal(self.headers.get("host", ""), origin):
            await self.close()
            return
        await self.accept()
        await in_turn(self._admit)
        self.held.enter_context(shares.sockets.held(self.caller.key))
        self.held.enter_context(stopping.awaited())
        self.presence_hints, self.draft_hints = Throttle(_HINT_SECONDS), Throttle(_HINT_SECONDS)
        self.ticker = asyncio.create_task(self._tick())
        for group in self._groups:
            await self.channel_layer.group_add(group, self.channel_name)
        if stopping.has_begun():
            await self._end(503)
            return
        after = QueryDict(self.scope["query_string"]).get("after", "")
        latest = self.project.last_event
        self.seen = min(int(after[:12]), latest) if after.isdecimal() else latest
        if person := self.caller.person:
            self.cameras = Cameras(self.channel_layer, self.channel_name, self.project.pk, person.pk, self._tell)
            await self.cameras.open()
        await self._refresh()

    async def disconnect(self, code: int) -> None:
        self.ended = True
        if not self.ticker:
            return
        ticker, self.ticker = self.ticker, None
        for running in (ticker, self.presence_hints, self.draft_hints):
            running.cancel()
        for group in self._groups:
            await self.channel_layer.group_discard(group, self.channel_name)
        if self.cameras:
            await self.cameras.close()
            with suppress(Error):  # Its presence then runs out by itself.
                await in_turn(presence.leave, self.channel_name, self.project)
        self.held.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **unused: Any) -> None:
        try:
            message = _FROM_PAGE.validate_json(text_data or "")
        except ValidationError:
            await self._end(422)
            return
        if not self.cameras:
            return
        if isinstance(message, SocketLook):
            self.cameras.look(self.showing.version, message.view)
        elif isinstance(message, SocketFollow):
            await self.cameras.follow(message.person)
        elif message != self.showing:
            await in_turn(self._show, message)

    async def hint_event(self, hint: hints.Hint) -> None:
        if hint["event"]["number"] == self.seen + 1:
            await self._forward(hint)
        elif hint["event"]["number"] > self.seen:
            await self._forward(*await in_turn(events.after, self.project, self.seen))

    async def hint_presence(self, hint: hints.Hint) -> None:
        self.presence_hints.offer(partial(self._tell, SocketPresence()))

    async def hint_cleared(self, hint: hints.Hint) -> None:
        await self._refresh()

    async def hint_access(self, hint: hints.Hint) -> None:
        await in_turn(self._admit)

    async def hint_stopping(self, hint: hints.Hint) -> None:
        await self._end(503)

    async def hint_tick(self, hint: hints.Hint) -> None:
        await self._refresh(admit=True)
        if self.cameras:
            await self.cameras.renew()

    async def hint_leader(self, hint: hints.Hint) -> None:
        if self.cameras:
            self.cameras.ask()

    async def hint_follower(self, hint: hints.Hint) -> None:
        if self.cameras:
            await self.cameras.note_follower(hint)

    async def hint_view(self, hint: hints.Hint) -> None:
        if self.cameras and self.cameras.wants(hint):
            await self.send_json(hint["seen"])

    @property
    def _groups(self) -> tuple[str, str]:
        return hints.project_group(self.project.pk), hints.ACCESS_GROUP

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(presence.RENEW_SECONDS)
            # Through the channel, so that it takes its turn with the other messages.
            await self.channel_layer.send(self.channel_name, {"type": "hint.tick"})

    async def _refresh(self, *, admit: bool = False) -> None:
        def stay_and_catch_up() -> list[hints.Hint]:
            if admit:
                self._admit()
            if self.caller.person and not presence.renew(self.channel_name):
                presence.enter(self.channel_name, self.project, self.caller, self.showing)
            return events.after(self.project, self.seen)

        await self._forward(*await in_turn(stay_and_catch_up))

    async def _forward(self, *missed: hints.Hint) -> None:
        for hint in missed:
            event = hint["event"]
            self.seen = event["number"]
            if hint["private_to"] in ("", self.caller.key):
                await self.send_json(event)
            elif self.sees_drafts and event["kind"] == "marked" and event["version"] == self.showing.version:
                if carried := hint.get("drafts"):
                    await self.send_json(carried)
                else:
                    self.draft_hints.offer(partial(self._tell, SocketDrafts(version=event["version"])))

    async def _tell(self, message: Message) -> None:
        await self.send_json(message.wire())

    async def _end(self, status: int) -> None:
        await self.close(_CLOSE_BASE + status)
        await self.disconnect(_CLOSE_BASE + status)

    def _show(self, showing: SocketShowing) -> None:
        """To others, a person who looks at their own unsent preview is on the version that it is a preview of."""
        if drafts.private_to(self.project, showing.version):
            showing = showing.model_copy(update={"version": str(versions.find(self.project, showing.version).parent)})
        self.showing = showing
        presence.enter(self.channel_name, self.project, self.caller, showing)

    def _admit(self) -> None:
        scope: Any = self.scope
        caller = None
        if "authorization" in self.headers:
            caller = bearer_caller(self.headers["authorization"])
        elif isinstance(scope["user"], Person) and stored_session(scope["session"].session_key):
            caller = caller_by(Caller(scope["user"]).reference)
        if not caller:
            raise MeshCueError.of(UNAUTHENTICATED.problem)
        self.caller, self.project = caller, access.admit(caller, scope["url_route"]["kwargs"].get("project", ""))
        self.sees_drafts = bool(caller.person and trust.is_trusted(caller.person))
