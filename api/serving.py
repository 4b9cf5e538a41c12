"""The API's requests, each in one visit to one thread.

Django's own ASGI handler starts a thread and a database connection for every request, and crosses between that thread
and the event loop twice for every middleware. That costs several times what an operation does. This one runs the same
middleware and views synchronously, and leaves only waiting to the loop.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.module_loading import import_string

from api import errors
from api.threads import in_thread, in_turn
from meshcue.contract.catalogue import operations
from meshcue.contract.operation import API_ROOT

SPOOLED_BODY = "meshcue.body"
"""The ASGI extension by which the launcher hands over the file that holds a request's body."""
_PATHS = ("/api/", "/healthz", "/metrics")
# `marks` leaves its geometry to a job.
_SHORT_READS = re.compile(
    "|".join(
        re.sub(r"{\w+}", "[^/]+", API_ROOT + operation.path)
        for operation in operations()
        if operation.method == "GET" and (operation.records_only or operation.name == "marks")
    )
)


class Later(HttpResponse):
    """Stands in for an answer that has to be waited for. Middleware puts its headers and cookies on it meanwhile."""

    def __init__(self, answer: Callable[[], Awaitable[HttpResponse]]) -> None:
        super().__init__()
        self._answer = answer

    async def fill(self, request: HttpRequest) -> None:
        try:
            answer = await self._answer()
        except Exception as error:
            answer = errors.respond(request, error)
        self.status_code, self.content = answer.status_code, answer.content
        for name, value in answer.items():
            self[name] = value


def takes(path: str) -> bool:
    return path.startswith(_PATHS)


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self._view_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._chain: Any = convert_exception_to_response(self._get_response)  # type: ignore[attr-defined]
        for name in reversed(settings.MIDDLEWARE):
            if name not in settings.MIDDLEWARE_OF_PAGES:
                self._chain = convert_exception_to_response(import_string(name)(self._chain))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Django would copy the body to a second file.
        body = scope.get("extensions", {}).get(SPOOLED_BODY) or await self.read_body(receive)
        body.seek(0)
        with body:
            request, refusal = self.create_request(scope, body)
            if request is None:
                assert refusal
                await self.send_response(refusal, send)
                return
            is_short = request.method == "GET" and _SHORT_READS.fullmatch(request.path)
            try:
                response: HttpResponseBase = await (in_turn if is_short else in_thread)(self._chain, request)
            finally:
                request.close()
        if isinstance(response, Later) or response.streaming:
            await _until_hung_up(self._finish(request, response, send), receive)
        else:
            await self.send_response(response, send)

    async def _finish(self, request: HttpRequest, response: HttpResponseBase, send: Any) -> None:
        if isinstance(response, Later):
            await response.fill(request)
        await self.send_response(response, send)


async def _until_hung_up(work: Coroutine[Any, Any, None], receive: Any) -> None:
    async def hanging_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    working, hung_up = asyncio.create_task(work), asyncio.create_task(hanging_up())
    try:
        await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        hung_up.cancel()
        working.cancel()
        await asyncio.wait([working])
    if not working.cancelled():
        working.result()
