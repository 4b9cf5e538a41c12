"""Work that a worker does ahead of need, and that gives way to its tasks.

A busy thread takes the GIL at each of a task's many NumPy calls, which makes a quick task many times slower.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A task that takes longer may itself be waiting for the background work, or for a lock that it holds.
_RIGHT_OF_WAY_SECONDS = 0.25
_idle = threading.Event()
_until = [0.0]


def start(work: Callable[[], object]) -> None:
    def run() -> None:
        # Called as each of the thread's functions starts, so the work needs no checks of its own.
        sys.settrace(_give_way)
        work()

    threading.Thread(target=run, daemon=True).start()


@contextmanager
def held_back() -> Iterator[None]:
    _idle.clear()
    _until[0] = time.monotonic() + _RIGHT_OF_WAY_SECONDS
    try:
        yield
    finally:
        _until[0] = 0
        _idle.set()


def _give_way(*_: object) -> None:
    if _until[0] and (left := _until[0] - time.monotonic()) > 0:
        _idle.wait(left)
