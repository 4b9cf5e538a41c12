"""Tasks that misbehave. Workers import this module, so it stays light."""

import itertools
import os
import time


def hang_holding_the_gil():
    return sum(itertools.repeat(0))


def hoard():
    held = b"x" * (400 << 20)
    time.sleep(10)
    return len(held)


_cache = []


def keep_in_memory(size):
    """Gives the worker's process id, after long enough for the pool to have looked at its memory."""
    _cache.append(b"x" * size)
    time.sleep(0.5)
    return os.getpid()
