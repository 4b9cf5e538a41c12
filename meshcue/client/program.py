"""How to run this very installation of `meshcue`."""

import shlex
import subprocess
import sys

# -P keeps the working folder off the import path: a project's own `api` folder would hide ours.
THIS_PROGRAM = (sys.executable, "-P", "-m", "meshcue")


def shell_command(*arguments: str) -> str:
    """A `meshcue` command that runs from any folder, with or without `meshcue` on PATH."""
    words = [*THIS_PROGRAM, *arguments]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
