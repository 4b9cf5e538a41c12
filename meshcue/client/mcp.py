"""`meshcue-mcp`: the tools over stdio, with files read on this computer."""

import argparse
import sys

from meshcue.client import starting


def main() -> None:
    starting.skip_pydantic_plugins()
    with starting.loading():
        import anyio

        from meshcue.client import config
        from meshcue.client.desktop_client import DesktopClient
        from meshcue.client.session import Session
        from meshcue.client.tool_lists import TOOL_LISTS
        from meshcue.client.tools import Tools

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

    anyio.run(Tools(DesktopClient, backend, options.tools, trace, options.trace_arguments).serve_stdio)
