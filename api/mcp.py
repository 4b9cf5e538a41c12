"""`/mcp`: the same tools over streamable HTTP. It keeps no session, so any web process can take any request."""

import asyncio
import io
from concurrent.futures import Future
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.db import Error

from api import downloads, errors, guard
from api.auth import token_caller
from api.call import Call
from api.dispatch import Answer, Dispatch
from api.threads import in_thread
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Input, Operation
from models3d import store
from reviews.people import addresses


class InProcess:
    """What a client's HTTP session would be, for a tool that runs in a thread of the server itself."""

    def __init__(self, call: Call, loop: asyncio.AbstractEventLoop) -> None:
        self._call = call
        self._loop = loop
        self._running: Future[tuple[int, Answer]] | None = None

    def call(self, operation: Operation[Any, Any], request: Input, *, patient: bool = True) -> tuple[int, Answer]:
        self._running = asyncio.run_coroutine_threadsafe(
            self._answer(Dispatch(operation, request), patient), self._loop
        )
        return self._running.result()

    async def _answer(self, dispatch: Dispatch, patient: bool) -> tuple[int, Answer]:
        try:
            return await dispatch.answer(self._call, patient=patient)
        except Exception as error:
            raise errors.named(error) from None

    def fetch(self, url: str) -> bytes:
        return store.path(downloads.Offer.read(urlsplit(url).path.rpartition("/")[2]).key).read_bytes()

    def abort(self) -> None:
        if self._running:
            self._running.cancel()

    def close(self) -> None:
        pass


async def endpoint(scope: Any, receive: Any, send: Any) -> None:
    request = ASGIRequest(scope, io.BytesIO())
    try:
        if refused := guard.refusal(request.headers.get("Host", ""), request.headers.get("Origin")):
            raise refused
        if not (caller := await in_thread(token_caller, request)):
            raise MeshCueError.of(errors.UNAUTHENTICATED.problem)
        # The SDK takes a second to import, which neither start-up nor the event loop should pay.
        tools, manager = await in_thread(_load_sdk)
        if (listed := request.GET.get("tools", "default")) not in tools.tool_lists.TOOL_LISTS:
            raise MeshCueError(Code.INVALID_INPUT, f"There is no tool list {listed}.", "Use default, compact or full.")
    except (MeshCueError, Error) as error:
        await ASGIHandler.send_response(ASGIHandler, errors.respond(request, error), send)  # type: ignore[arg-type]
        return
    call = Call(caller, addresses.origin_of(request), addresses.public_origin_of(request))
    loop = asyncio.get_running_loop()
    server = tools.Tools(tools.Client, lambda: InProcess(call, loop), listed).server()
    # Host and Origin were checked above, by the same rule as every other request.
    session = manager.StreamableHTTPSessionManager(server, stateless=True)
    async with session.run():
        await session.handle_request(scope, receive, send)


def _load_sdk() -> tuple[Any, Any]:
    return import_module("meshcue.client.tools"), import_module("mcp.server.streamable_http_manager")
