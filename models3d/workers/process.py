"""What runs inside a worker around its tasks."""

import ctypes
import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

from models3d.workers import background

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# On a core that others want too, it still gets a quarter of the time.
_NICENESS = 5
_LONG_SECONDS = 0.5


def prepare(modules: tuple[str, ...], yields: bool) -> int:
    """Ties this worker's life to the server's, loads `modules`, and gives its process id."""
    if yields:
        _lower_priority()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reuse_freed_memory()
    # Large assemblies make many small objects and few cycles, so frequent collections would double their time.
    gc.set_threshold(100_000)
    for module in modules:
        import_module(module)
    return os.getpid()


def reuse_freed_memory() -> None:
    """glibc hands freed arrays back at once, and faulting their pages in again takes a quarter of a check's time.

    These are the thresholds that it reaches by itself once it has freed a very large array.
    """
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 32 << 20)
        set_option(_M_TRIM_THRESHOLD, 64 << 20)


def _lower_priority() -> None:
    """Before any thread starts: on Linux each has a priority of its own, which it inherits."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def execute(task: Callable[[], T], seconds: float) -> T:
    # This timer needs no GIL, so it also ends an orphan that is stuck in native code.
    faulthandler.dump_traceback_later(seconds + 10, exit=True)
    began = time.monotonic()
    try:
        with background.held_back():
            return task()
    finally:
        faulthandler.cancel_dump_traceback_later()
        if time.monotonic() - began > _LONG_SECONDS:
            threading.Thread(target=_return_freed_memory, daemon=True).start()


def _return_freed_memory() -> None:
    """glibc keeps small blocks that have been freed, and a search tree is millions of them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
