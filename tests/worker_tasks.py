"""Tasks that misbehave. Workers import this module, so it stays light."""

import itertools
import time


def hang_holding_the_gil():
    return sum(itertools.repeat(0))


def hoard():
    held = b"x" * (400 << 20)
    time.sleep(10)
    return len(held)
