"""Print the set-up for an MCP client, such as Claude Code or Cursor."""

import os
import re
import shutil
import sys
import sysconfig
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from platformdirs import user_data_path

from meshcue.client import config
from meshcue.client.apps import APPS
from meshcue.client.connecting import Connection, Setup, setup
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.client.tool_lists import TOOL_LISTS
from meshcue.contract.errors import Code, MeshCueError


def parser() -> Parser:
    made = Parser("connect", __doc__)
    made.epilog = "Example: meshcue connect cursor --url https://review.example.com"
    made.add_argument("client", nargs="?", type=_known_as, choices=APPS)
    made.add_argument("--tools", choices=TOOL_LISTS, default="default", help="how many tools to list")
    made.add_argument("--url", help="a team's server, reached at its /mcp; default: the data folder's own")
    made.add_argument("--token-file", metavar="FILE", help="holds the token to print (else MESHCUE_TOKEN)")
    made.add_argument("--adapter", action="store_true", help="reach --url through meshcue-mcp, which takes file paths")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    if not options.client:
        raise MeshCueError(Code.INVALID_INPUT, "Name the client.", f"Use one of: {', '.join(APPS)}.")
    chosen = config.Config.resolve(options)
    home = "" if chosen.home.path == user_data_path("meshcue", appauthor=False) else str(chosen.home.path)
    connection = Connection(chosen.url, chosen.token, options.tools, _adapter(), home, options.adapter)
    made = setup(APPS[options.client], connection, windows=sys.platform == "win32")
    printer.answer(asdict(made), _in_words(made))


def _known_as(typed: str) -> str:
    """`VS Code`, `vs-code` and `vscode` are one client."""
    return next((name for name in APPS if name.replace("-", "") == re.sub(r"[\W_]", "", typed.lower())), typed)


def _adapter() -> str:
    """By its absolute path: a desktop app does not have the shell's PATH."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [*(sysconfig.get_path("scripts", scheme) for scheme in schemes), *os.get_exec_path()]
    if not (found := shutil.which("meshcue-mcp", path=os.pathsep.join(folders))):
        raise MeshCueError(Code.NOT_FOUND, "The `meshcue-mcp` command is not installed.", "Install MeshCue again.")
    return str(Path(found).absolute())


def _in_words(made: Setup) -> str:
    if made.syntax == "shell":
        return f"For {made.client}, run:\n\n{made.snippet}\n\n{made.next}"
    files = "\n".join(f"  {system:9}{path}" for system, path in made.files.items())
    return (
        f"{made.client} keeps its servers in:\n{files}\n\nAdd this to what is there:\n\n{made.snippet}\n\n{made.next}"
    )
