"""Turns at building, so that two callers at once cause one build."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from django.conf import settings
from django.db.models.functions import Now

from models3d import database, leases
from models3d.jobs import SERVER
from models3d.models import Claim

_LOOK_SECONDS = 0.2
_builders: "WeakValueDictionary[str, threading.RLock]" = WeakValueDictionary()
_builders_lock = threading.Lock()


@contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """In this process. Another may build `key` too, so either result must do."""
    with _builders_lock:
        lock = _builders.setdefault(key, threading.RLock())
    if not lock.acquire(blocking=False):
        database.release()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def one_in_the_team(key: str, check: Callable[[], None]) -> Iterator[None]:
    """In any process, for files and rows that must all come from one build. `check` may end the wait."""
    with one_at_a_time(key):
        if not settings.ON_POSTGRES:
            yield
            return
        # A claim that a crash or an outage left in this server's name is simply used again.
        row = Claim.objects.filter(key=key, holder=SERVER)
        while True:
            Claim.objects.bulk_create([Claim(key=key, holder=SERVER, lease=leases.expiry())], ignore_conflicts=True)
            if row.update(lease=leases.expiry()):
                break
            check()
            database.release()
            time.sleep(_LOOK_SECONDS)
        leases.hold(key, row)
        try:
            yield
        finally:
            leases.let_go(key)
            row.delete()


def free_abandoned() -> None:
    if (expired := Claim.objects.filter(lease__lt=Now())).exists():
        expired.delete()
