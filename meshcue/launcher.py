"""Daphne, mended so that large transfers neither fill memory nor stall the event loop.

Stock Daphne parses forms on the loop, takes a body of any size, queues it whole in memory, and buffers a whole
response for a slow reader. Mending that overrides its internals: the release is pinned and a test watches memory.
"""

import asyncio
import io
import json
import signal
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs, quote

from daphne.server import Server  # isort: skip  # first: it installs the reactor that the imports below use
from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings
from django.http import parse_cookie
from twisted.internet import reactor as _reactor
from twisted.internet import tcp
from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError
from twisted.internet.threads import blockingCallFromThread

from api import observing, serving, shares, stopping
from meshcue import lan
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.uploads import UPLOADS_PATH, file_too_large
from meshcue.contract.operation import API_ROOT
from models3d import room

reactor: Any = _reactor
_BUFFER = limits.MIB
_STALL_SECONDS = 60
_ASCII = bytes(range(128))


class Request(WebRequest):  # type: ignore[misc]
    content: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.body: Any = None
        self.refused = False
        self.turned_away: MeshCueError | None = None
        """Told once the body has been read and dropped: a client that is still sending would see a broken pipe."""
        self.held = ExitStack()
        self.writable = asyncio.Event()
        self.writable.set()

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        with self._spooling():
            super().gotLength(length)
        self.received = 0
        self.is_upload = self.channel._path.split(b"?")[0] == f"{API_ROOT}{UPLOADS_PATH}".encode()
        self._refuse_past_limit(length or 0)
        if self.is_upload:
            try:
                self.held.enter_context(shares.uploads.held(self._credential()))
            except MeshCueError as error:
                self.turned_away = error

    def _credential(self) -> object:
        """As it was sent: a body arrives before the application can tell whose it is."""
        ticket = parse_qs(self.channel._path.decode("latin-1").partition("?")[2]).get("ticket", [""])[0]
        session = parse_cookie((self.getHeader(b"cookie") or b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
        return ticket or self.getHeader(b"authorization") or session

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self.received += len(data)
        self._refuse_past_limit(self.received)
        if not (self.refused or self.turned_away):
            with self._spooling():
                super().handleContentChunk(data)
                self.content.flush()

    @contextmanager
    def _spooling(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not room.is_full(error):
                raise
            spool, self.content, self.turned_away = self.content, io.BytesIO(), room.refusal()
            if spool:
                with suppress(OSError):
                    spool.close()

    def _refuse_past_limit(self, length: int) -> None:
        # An upload may have a multipart envelope around its file.
        if self.refused or length <= (limits.FILE_BYTES + limits.MIB if self.is_upload else limits.REQUEST_BYTES):
            return
        self.requestHeaders.removeHeader(b"expect")
        cause = f"The request is larger than {limits.REQUEST_BYTES // limits.MIB} MiB."
        error = MeshCueError(Code.REQUEST_TOO_LARGE, cause, f"Send files to {API_ROOT}{UPLOADS_PATH}.")
        self._refuse(file_too_large() if self.is_upload else error, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

    def _refuse(self, error: MeshCueError, status: HTTPStatus) -> None:
        self.refused = True
        body = json.dumps(error.failure.wire())
        head = [f"HTTP/1.1 {status.value} {status.phrase}", "Content-Type: application/json"]
        if isinstance(error, shares.CrowdedError):
            head.append(f"Retry-After: {shares.RETRY_SECONDS}")
        head += [
            "Connection: close",
            f"Content-Length: {len(body)}",
            f"X-Request-ID: {observing.refused(status.value)}",
        ]
        self.transport.write("\r\n".join([*head, "", body]).encode())
        self.channel.loseConnection()

    def process(self) -> None:
        if self.refused:
            return
        if self.turned_away:
            self._refuse(self.turned_away, HTTPStatus(self.turned_away.status))
            return
        # Daphne gets an empty body to queue; the application reads the real one a piece at a time.
        self.body, self.content = self.content, io.BytesIO()
        self.channel.registerProducer(self, True)
        super().process()

    async def receive(self, queue: "asyncio.Queue[Any]") -> Any:
        if self.body.closed:
            return await queue.get()
        chunk = self.body.read(_BUFFER)
        if len(chunk) == _BUFFER:
            await asyncio.sleep(0)
            return {"type": "http.request", "body": chunk, "more_body": True}
        self.body.close()
        return await queue.get() | {"body": chunk}

    def finish(self) -> None:
        self.held.close()
        self.channel.unregisterProducer()
        self.writable.set()
        super().finish()

    def connectionLost(self, reason: Any) -> None:  # noqa: N802
        self.held.close()
        self.writable.set()
        super().connectionLost(reason)

    def pauseProducing(self) -> None:  # noqa: N802
        self.writable.clear()

    def resumeProducing(self) -> None:  # noqa: N802
        self.writable.set()

    stopProducing = resumeProducing  # noqa: N815


class Factory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: Any) -> Any:  # noqa: N802
        protocol = super().buildProtocol(address)
        protocol.requestFactory = self._request
        channel = protocol._channel
        read_line = channel.lineReceived
        # curl sends a query or a header such as `name=支架.stl` as it was typed, which Twisted refuses or misreads.
        channel.lineReceived = lambda line: read_line(line if line.isascii() else quote(line, _ASCII).encode())
        return protocol

    def _request(self, channel: Any, *args: Any) -> Request:
        channel.transport.bufferSize = channel.transport.SEND_LIMIT = _BUFFER
        return Request(channel, *args)

    def log(self, request: Any) -> None:
        """No access log: an invite's path is its secret."""


def _unsent_bytes(transport: Any) -> int:
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def _cannot_listen(error: CannotListenError) -> str:
    return f"Cannot listen on {error.interface}:{error.port}: {error.socketError}."


def _listen_also(factory: Factory, port: int, address: str) -> lan.Close:
    """On one more address of the running server. Not for the event loop's thread, on which it waits."""
    on_loop: Any = partial(blockingCallFromThread, reactor)
    try:
        listening = on_loop(reactor.listenTCP, port, factory, interface=address)
    except CannotListenError as error:
        raise MeshCueError(Code.CONFLICT, _cannot_listen(error), "End the program that has that port.") from None
    # Django reads this list at each request, and has no other way to learn of a name.
    settings.ALLOWED_HOSTS.append(address)

    def hang_up() -> None:
        for connection in {*reactor.getReaders(), *reactor.getWriters()}:
            if isinstance(connection, tcp.Server) and connection.server is listening:
                connection.abortConnection()  # type: ignore[no-untyped-call]

    def close() -> None:
        settings.ALLOWED_HOSTS.remove(address)
        on_loop(listening.stopListening)
        # A moment later, because the request to close may have come by one of these connections.
        on_loop(reactor.callLater, 0.5, hang_up)

    return close


class Launcher(Server):  # type: ignore[misc]
    def __init__(
        self,
        application: Callable[..., Awaitable[None]],
        hosts: Sequence[str],
        ports: Sequence[int],
        on_ready: Callable[[int], None],
    ) -> None:
        """Listens on all of `hosts`, at the first of `ports` that is free. Port 0 is any free one."""
        super().__init__(
            application,
            endpoints=[None],
            ready_callable=lambda: on_ready(self._listen(hosts, ports)),
            # After a restart every page connects at once, and on a busy machine Daphne's 5 s would turn some away.
            websocket_handshake_timeout=20,
        )
        self.endpoints: list[str] = []

    def _listen(self, hosts: Sequence[str], ports: Sequence[int]) -> int:
        factory = Factory(self)
        for port in ports:
            listeners = []
            try:
                for host in hosts:
                    listeners.append(reactor.listenTCP(port, factory, backlog=1024, interface=host))
                    port = listeners[-1].getHost().port
                if not (settings.LAN_HOST or settings.PUBLIC_URL):
                    lan.listener.attach(settings.HOME, port, partial(_listen_also, factory, port))
                return port
            except CannotListenError as error:
                cause = _cannot_listen(error)
                for listener in listeners:
                    listener.stopListening()
        raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Choose another --port or --host.")

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> "asyncio.Queue[Any]":
        queue: asyncio.Queue[Any] = asyncio.Queue()
        receive = partial(protocol.receive, queue) if isinstance(protocol, Request) else queue.get
        scope |= {"asgi": {"version": "3.0"}, "extensions": {}}
        if isinstance(protocol, Request):
            scope["extensions"][serving.SPOOLED_BODY] = protocol.body
        running = self.application(scope, receive, partial(self.handle_reply, protocol))
        self.connections[protocol]["application_instance"] = asyncio.ensure_future(running)
        return queue

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        if not isinstance(protocol, Request):
            # A page that has stopped reading resumes from its last event when it comes back.
            if isinstance(link := protocol.transport, tcp.Server) and _unsent_bytes(link) > _BUFFER:
                link.abortConnection()  # type: ignore[no-untyped-call]
        elif not protocol.writable.is_set():
            try:
                await asyncio.wait_for(protocol.writable.wait(), _STALL_SECONDS)
            except TimeoutError:
                protocol.transport.abortConnection()

    def kill_all_applications(self) -> Any:
        """Daphne calls this on SIGTERM or SIGINT, and serves until it is done."""
        # First, or a local client that finds nobody listening would take it for a crash and start another.
        with suppress(OSError):
            settings.HOME.record_stop()
        for port in reactor.getReaders():
            if isinstance(port, tcp.Port):
                port.stopListening()  # type: ignore[no-untyped-call]
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.hurry())
        return Deferred.fromFuture(asyncio.ensure_future(stopping.drain())).addBoth(self._cancel_the_rest)

    def _cancel_the_rest(self, drained: object) -> Any:
        # Daphne expects an application on every connection, and fails on one that is still sending its request.
        self.connections: dict[Any, Any] = {
            protocol: details for protocol, details in self.connections.items() if "application_instance" in details
        }
        return super().kill_all_applications()
