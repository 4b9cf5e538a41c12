"""Running another program so that it never outlives the call that wanted it."""

import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from meshcue.client.program import DETACHED
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError

_TICK_SECONDS = 0.02
_DEFAULT_SECONDS = 600
_LOG_BYTES = 64 * limits.MIB
# Its input closes when this process ends, however that happens.
_GUARD = 'read line; kill -s KILL -- "-$0"'


@dataclass(frozen=True)
class Finished:
    status: int
    output: str


def run(
    title: str, command: Sequence[str] | str, folder: Path, log: Path, tick: Callable[[str], None], feed: Path | None
) -> Finished:
    """Only a `command` that is one string goes to a shell. `tick` gets progress, and stops the program by raising."""
    start, allowed = time.monotonic(), _time_limit()
    with (
        log.open("wb") as output,
        (feed or Path(os.devnull)).open("rb") as given,
        subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            stdin=given,
            stdout=output,
            stderr=output,
            **DETACHED,
        ) as process,
        _ended_afterwards(process),
    ):
        while process.poll() is None:
            spent = time.monotonic() - start
            tick(f"{title} ({spent:.0f} s)")
            if spent > allowed:
                remedy = "Simplify the model (a lower $fn helps most), or raise MESHCUE_COMPILE_SECONDS."
                raise MeshCueError(Code.COMPILE_FAILED, f"{title} took over {allowed:g} s and was stopped.", remedy)
            if log.stat().st_size > _LOG_BYTES:
                cause = f"{title} printed over {_LOG_BYTES // limits.MIB} MiB and was stopped."
                raise MeshCueError(Code.COMPILE_FAILED, cause, "Print less.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(_TICK_SECONDS)
    return Finished(process.returncode, log.read_text("utf-8", "replace"))


@contextmanager
def _ended_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """With all that it started."""
    if sys.platform == "win32":
        try:
            yield
        finally:
            if process.poll() is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        return
    guard = None
    try:
        guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        yield
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if guard:
            guard.kill()
            guard.communicate()


def _time_limit() -> float:
    typed = os.environ.get("MESHCUE_COMPILE_SECONDS", "").strip() or _DEFAULT_SECONDS
    with suppress(ValueError):
        if 0 < float(typed) < math.inf:
            return float(typed)
    raise MeshCueError(Code.INVALID_INPUT, f"MESHCUE_COMPILE_SECONDS is {typed}.", "Set it to a number such as 900.")
