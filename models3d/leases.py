"""Rows that last only while their process lives: it renews them, and any process ends those that have run out."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error
from django.db.models import Expression, QuerySet
from django.db.models.functions import Now

from models3d import database

_RENEWALS_A_LEASE = 6
_held: dict[str, QuerySet[Any]] = {}


def expiry() -> Expression:
    """By the database's clock, as the machines' own may differ."""
    return Now() + timedelta(seconds=settings.LEASE_SECONDS)


def hold(name: str, row: QuerySet[Any]) -> None:
    """Keeps the `lease` of `row` in the future, until `let_go`."""
    _held[name] = row


def let_go(name: str) -> None:
    del _held[name]


def names() -> list[str]:
    return list(_held.copy())


def keep(end_expired: Callable[[], None]) -> None:
    threading.Thread(target=_keep, args=[end_expired], name="leases", daemon=True).start()


def _keep(end_expired: Callable[[], None]) -> None:
    unbroken = 0
    while True:
        time.sleep(settings.LEASE_SECONDS / _RENEWALS_A_LEASE)
        started = time.monotonic()
        try:
            # Outside `writing`, so that a queue of changes cannot cost a live process its leases.
            for row in _held.copy().values():
                row.update(lease=expiry())
            # Nobody could renew while the database was away, so after that everyone gets a whole lease to do it in.
            if database.answers() and time.monotonic() - started < settings.LEASE_SECONDS / 2:
                unbroken += 1
            else:
                unbroken = 0
            if unbroken > _RENEWALS_A_LEASE:
                end_expired()
        except Exception as error:
            trace = not isinstance(error, Error)
            logging.getLogger(__name__).warning("Leases could not be renewed: %s", error, exc_info=trace)
            unbroken = 0
        finally:
            database.release()
