"""The short transaction in which every change commits."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

_turn = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    # SQLite makes a second writer sleep and retry, in no order. Queueing here keeps the slowest writes short.
    with _turn, transaction.atomic():
        yield
