"""Every operation as an MCP tool, over stdio."""

import argparse
import json
from contextlib import closing
from functools import partial
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from meshcue import __version__
from meshcue.client import config
from meshcue.client.client import Client, client_schema
from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import catalogue
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.guide import INSTRUCTIONS


async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=operation.name,
            description=operation.description,
            input_schema=client_schema(operation.name),
            annotations=types.ToolAnnotations(
                read_only_hint=operation.read_only, destructive_hint=operation.destructive
            ),
        )
        for operation in catalogue.operations()
    ]
    return types.ListToolsResult(tools=tools)


async def call_tool(
    options: argparse.Namespace, context: Any, call: types.CallToolRequestParams
) -> types.CallToolResult:
    try:
        if call.name not in catalogue.NAMES:
            raise MeshCueError(Code.NOT_FOUND, f"There is no tool {call.name}.", f"Use: {', '.join(catalogue.NAMES)}.")
        session = Session(config.Config.resolve(options))
        try:
            answer = await anyio.to_thread.run_sync(_call, session, call, abandon_on_cancel=True)
        finally:
            # Hanging up on a cancelled `wait` lets the server tell people that nobody is listening.
            session.abort()
    except MeshCueError as error:
        return _result(error.failure.wire(), failed=True)
    return _result(answer, failed=False)


def _call(session: Session, call: types.CallToolRequestParams) -> Json:
    with closing(session):
        return Client(session).call(call.name, call.arguments or {})


def _result(answer: Json, *, failed: bool) -> types.CallToolResult:
    text = json.dumps(answer, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)


async def serve(options: argparse.Namespace) -> None:
    server: Server[Any] = Server(
        "meshcue",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=partial(call_tool, options),
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def main() -> None:
    parser = argparse.ArgumentParser("meshcue-mcp", description="MeshCue's tools for an MCP client, over stdio.")
    config.add_options(parser)
    anyio.run(serve, parser.parse_args())
