"""The `meshcue` command: picks a local command or an operation, and imports only that one."""

import io
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module

from meshcue import __version__
from meshcue.client import starting
from meshcue.client.printing import Printer
from meshcue.commands import COMMANDS

_HELP = {"-h", "--help"}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, CRLF would break a completion script.
        sys.stdout.reconfigure(newline="\n")
    words = sys.argv[1:]
    printer = Printer(as_json="--json" in words)
    typed = _take_command(words)
    name = typed.replace("-", "_")
    with starting.loading():
        if name not in COMMANDS and not _HELP & set(words):
            starting.skip_pydantic_plugins()
            starting.skip_descriptions()
        from meshcue.contract.errors import MeshCueError
    try:
        if name == "help" or (not name and _HELP & set(words)):
            print(_overview())
        elif not name and "--version" in words:
            print(f"meshcue {__version__}")
        else:
            _load(name, typed, words)(printer)
    except MeshCueError as error:
        printer.failure(error.failure.wire())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)  # whoever read our output has left, so Python's own last flush would fail too


def _take_command(words: list[str]) -> str:
    """Out of `words`, in which options may come before it."""
    takes_value = {"--home", "--url", "--token-file", "--owner", "--workspace"}
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        if word[:1] != "-" and before not in takes_value:
            return words.pop(index)
    return ""


@starting.loading()
def _load(name: str, typed: str, words: list[str]) -> Callable[[Printer], None]:
    from meshcue.contract import catalogue
    from meshcue.contract.errors import Code, MeshCueError

    if name in catalogue.NAMES:
        from meshcue.client import subcommands

        return partial(subcommands.run, name, subcommands.parser_of(name).parse_args(words))
    if name in COMMANDS or not name:
        command = import_module(f"meshcue.commands.{name or 'browse'}")
        return partial(command.run, command.parser().parse_args(words))
    valid = ", ".join((*COMMANDS, *catalogue.NAMES))
    raise MeshCueError(Code.INVALID_INPUT, f"There is no command {typed}.", f"Use one of: {valid}.")


def _overview() -> str:
    from meshcue.contract import catalogue

    local = {name: import_module(f"meshcue.commands.{name}").__doc__ or "" for name in COMMANDS}
    remote = {operation.name: f"{operation.summary}." for operation in catalogue.operations()}
    lines = ["usage: meshcue [COMMAND] [--help]", "", "Without a command, it opens your projects in the browser."]
    for title, commands in (("On this computer:", local), ("Operations:", remote)):
        lines += ["", title, *(f"  {name:16}{summary}" for name, summary in commands.items())]
    return "\n".join(lines)
