"""Running OCCT on a stranger's file: it prints nothing, and its exceptions become refusals."""

import ctypes
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from OCP.Message import Message

from models3d.geometry.refusals import malformed

_STANDARD_OUTPUT = 1
NOT_FINITE = "It has a coordinate that is NaN or infinite."
_NOT_FINITE = re.compile(rb"nan|inf|\.#|e(?<=[\d.]e)\+?(?:309|3[1-9]\d|[4-9]\d\d|[1-9]\d{3})")

Message.DefaultMessenger_s().ChangePrinters().Clear()


def is_kernel_error(error: Exception) -> bool:
    # The bindings give OCCT's exceptions no common base class.
    return type(error).__module__.startswith("OCP")


def check_finite(numbers: bytes) -> None:
    """For text without names in it. OCCT reads such a number as zero, or loops on it for ever."""
    if _NOT_FINITE.search(numbers.lower()):
        raise malformed(NOT_FINITE)


@contextmanager
def silence() -> Iterator[None]:
    """Parts of OCCT bypass its messenger and write to the process's standard output, so that is shut meanwhile."""
    _flush()
    output = os.dup(_STANDARD_OUTPUT)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, _STANDARD_OUTPUT)
    os.close(nowhere)
    try:
        yield
    finally:
        _flush()
        os.dup2(output, _STANDARD_OUTPUT)
        os.close(output)


@contextmanager
def ending_if_stuck(cpu_seconds: float) -> Iterator[None]:
    """Ends this worker with SIGPROF, which its pool reports as a damaged file. OCCT keeps the GIL while it loops.

    Processor time, so that a busy machine refuses nothing. Windows has no such timer, and waits for the import's limit.
    """
    if sys.platform == "win32":
        yield
        return
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def reading(format_name: str) -> Iterator[None]:
    try:
        with silence():
            yield
    except Exception as error:
        if not is_kernel_error(error):
            raise
        raise malformed(f"Its {format_name} geometry is damaged ({str(error) or type(error).__name__}).") from error


def _flush() -> None:
    sys.stdout.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)
