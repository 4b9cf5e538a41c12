"""How to run this very installation of `meshcue`."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

# -P keeps the working folder off the import path: a project's own `api` folder would hide ours.
THIS_PROGRAM = (sys.executable, "-P", "-m", "meshcue")

DETACHED: dict[str, Any] = {"start_new_session": True}
"""For `Popen`: out of our process group, so that it can outlive us, and with no console window."""
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}


def shell_command(*arguments: str) -> str:
    """A `meshcue` command that runs from any folder, with or without `meshcue` on PATH."""
    words = [*THIS_PROGRAM, *arguments]
    return for_windows(words) if sys.platform == "win32" else shlex.join(words)


def for_windows(words: Sequence[str]) -> str:
    """One line for cmd and for Git Bash, which agents use there, and which drops a backslash outside quotes."""
    program, *arguments = words
    return " ".join(map(_in_double_quotes, [program.replace("\\", "/"), *arguments]))


def _in_double_quotes(word: str) -> str:
    if re.fullmatch(r"[\w:/.=+-]+", word):
        return word
    # Windows's rule: backslashes are doubled only before a quotation mark.
    escaped = re.sub(r'(\\*)"', r'\1\1\\"', word)
    return '"' + re.sub(r"(\\+)$", r"\1\1", escaped) + '"'
