"""Backing up, restoring and collecting take turns, so that no file goes between a snapshot and its copy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock, Timeout

from meshcue import data_folder
from meshcue.home import Home
from models3d import database


@contextmanager
def turn(home: Home, before_waiting: Callable[[], object]) -> Iterator[None]:
    """Among all of a team's machines. A process that dies gives its turn up."""
    if settings.ON_POSTGRES:
        number = [database.lock_number("keeping")]
        with data_folder.connect_directly() as guard:
            if guard.execute("SELECT pg_try_advisory_lock(%s)", number).fetchone() != (True,):
                before_waiting()
                guard.execute("SELECT pg_advisory_lock(%s)", number)
            yield
        return
    lock = FileLock(home.path / "keeping.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        before_waiting()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
