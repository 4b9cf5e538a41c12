"""`meshcue-mcp`: the tools over stdio, with files read on this computer."""

import argparse
import sys
from typing import Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from meshcue.client import config
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.session import Session
from meshcue.client.tool_lists import TOOL_LISTS
from meshcue.client.tools import Tools


async def serve(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def main() -> None:
    parser = argparse.ArgumentParser("meshcue-mcp", description="MeshCue's tools for an MCP client, over stdio.")
    parser.add_argument("--tools", choices=TOOL_LISTS, default="default", help="how many tools to list")
    parser.add_argument("--trace", nargs="?", const="-", metavar="FILE", help="a line a call, to stderr or FILE")
    parser.add_argument("--trace-arguments", action="store_true", help="trace each call's arguments too")
    config.add_options(parser)
    options = parser.parse_args()
    trace = sys.stderr if options.trace or options.trace_arguments else None
    if options.trace not in (None, "-"):
        try:
            trace = open(options.trace, "a", encoding="utf-8")  # noqa: PTH123, SIM115
        except OSError as error:
            parser.error(f"--trace: {error}")

    def backend() -> Session:
        return Session(config.Config.resolve(options))

    anyio.run(serve, Tools(DesktopClient, backend, options.tools, trace, options.trace_arguments).server())
