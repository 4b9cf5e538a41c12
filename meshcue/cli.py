"""The `meshcue` command: picks a local command or an operation, and imports only that one."""

import io
import os
import sys
from importlib import import_module

from meshcue import __version__
from meshcue.client.printing import Printer
from meshcue.commands import COMMANDS
from meshcue.contract import catalogue
from meshcue.contract.errors import Code, MeshCueError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, CRLF would break a completion script.
        sys.stdout.reconfigure(newline="\n")
    words = sys.argv[1:]
    printer = Printer(as_json="--json" in words)
    try:
        _run(words, printer)
    except MeshCueError as error:
        printer.failure(error.failure.wire())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)  # whoever read our output has left, so Python's own last flush would fail too


def _run(words: list[str], printer: Printer) -> None:
    position = _command_position(words)
    name, rest = (
        (words[position].replace("-", "_"), words[:position] + words[position + 1 :]) if position >= 0 else ("", words)
    )
    if name == "help" or (not name and {"-h", "--help"} & set(rest)):
        print(_overview())
    elif not name and "--version" in rest:
        print(f"meshcue {__version__}")
    elif name in catalogue.NAMES:
        import_module("meshcue.client.subcommands").run(name, rest, printer)
    elif name in COMMANDS or not name:
        import_module(f"meshcue.commands.{name or 'browse'}").run(rest, printer)
    else:
        valid = ", ".join((*COMMANDS, *catalogue.NAMES))
        raise MeshCueError(Code.INVALID_INPUT, f"There is no command {words[position]}.", f"Use one of: {valid}.")


def _command_position(words: list[str]) -> int:
    """Options may come before the command."""
    takes_value = {"--home", "--url", "--token-file", "--owner", "--workspace"}
    pairs = enumerate(zip(["", *words], words, strict=False))
    return next((index for index, (before, word) in pairs if word[:1] != "-" and before not in takes_value), -1)


def _overview() -> str:
    local = {name: import_module(f"meshcue.commands.{name}").__doc__ or "" for name in COMMANDS}
    remote = {operation.name: f"{operation.summary}." for operation in catalogue.operations()}
    lines = ["usage: meshcue [COMMAND] [--help]", "", "Without a command, it opens your projects in the browser."]
    for title, commands in (("On this computer:", local), ("Operations:", remote)):
        lines += ["", title, *(f"  {name:16}{summary}" for name, summary in commands.items())]
    return "\n".join(lines)
