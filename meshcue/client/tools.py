"""The MCP server, for any transport: every operation as a tool."""

import base64
import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, TextIO

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from meshcue import __version__
from meshcue.client import saving, tool_lists
from meshcue.client.client import Backend, Client, Report, answers_in, pictures_in
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.shortening import as_text, shorten
from meshcue.client.transport import Json
from meshcue.contract.errors import MeshCueError
from meshcue.contract.guide import INSTRUCTIONS


@dataclass(frozen=True)
class Tools:
    client: type[Client]
    backend: Callable[[], Backend]
    """A new one for each call, because calls overlap."""
    listed: tool_lists.ToolList = "default"
    trace: TextIO | None = None
    trace_arguments: bool = False

    def server(self) -> Server[Any]:
        return Server(
            "meshcue", version=__version__, instructions=INSTRUCTIONS, on_list_tools=self._list, on_call_tool=self._call
        )

    async def serve_stdio(self) -> None:
        server = self.server()
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list(self, context: Any, parameters: Any) -> types.ListToolsResult:
        tools = tool_lists.tools(self.client, self.listed)  # type: ignore[arg-type]  # a class is hashable
        return types.ListToolsResult.model_validate({"tools": tools})

    async def _call(self, context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        start, arguments = time.perf_counter(), call.arguments or {}
        images: list[types.ImageContent] = []
        try:
            if call.name == "help":
                answer, code = tool_lists.explain(self.client, arguments), None
            else:
                (answer, images), code = await self._run(call.name, arguments, _reporter(context)), None
        except MeshCueError as error:
            answer, code = error.failure.wire(), error.code
        shorten(call.name, arguments, answer)
        text = as_text(answer)
        if self.trace:
            size = len(text.encode()) + sum(len(image.data) for image in images)
            line = {"tool": call.name, "ms": round((time.perf_counter() - start) * 1000), "bytes": size, "error": code}
            print(
                json.dumps(line | ({"arguments": arguments} if self.trace_arguments else {})),
                file=self.trace,
                flush=True,
            )
        # No structured content: some clients drop text and pictures when there is any.
        return types.CallToolResult(content=[types.TextContent(type="text", text=text), *images], is_error=bool(code))

    async def _run(self, name: str, arguments: Json, report: Report | None) -> tuple[Json, list[types.ImageContent]]:
        client = self.client(self.backend(), report)
        try:
            return await anyio.to_thread.run_sync(_perform, client, name, arguments, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            client.abandon()
            raise
        finally:
            # Hanging up on a cancelled `wait` lets the server tell people that nobody is listening.
            client.backend.abort()


def _perform(client: Client, name: str, arguments: Json) -> tuple[Json, list[types.ImageContent]]:
    with closing(client.backend):
        answer = client.call(name, {"picture": True} | arguments if name == "read" else arguments)
        images = []
        for _, own in answers_in(name, answer):
            for picture in pictures_in(own):
                data = base64.b64encode(client.backend.fetch(picture.pop("url"))).decode()
                images.append(types.ImageContent(type="image", data=data, mime_type=picture.pop("media_type")))
            if "download" in own and isinstance(client, DesktopClient):
                saving.save(client.backend, own["download"], client.backend.config.workspace)
    return answer, images


def _reporter(context: Any) -> Report | None:
    if (context.meta or {}).get("progress_token") is None:
        return None
    steps, last = count(1), ""

    def report(text: str) -> None:
        nonlocal last
        if text != last:
            last = text
            with suppress(RuntimeError):  # the call was cancelled
                anyio.from_thread.run(context.session.report_progress, next(steps), None, text)

    return report
