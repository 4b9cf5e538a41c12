"""The short transaction in which every change commits."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import connection, transaction

from models3d.database import lock_number

_turn = threading.RLock()
_EVERYTHING = lock_number("everything")
# Postgres ends the transaction of a process that has frozen or lost its network, which frees its locks.
_IDLE_LIMIT = "SET LOCAL idle_in_transaction_session_timeout = '60s'"


@contextmanager
def writing(*scopes: str) -> Iterator[None]:
    """No other change runs beside this one, in any process, so it may read, decide and write.

    On Postgres, changes that name `scopes` and share none do run side by side. A nested one has the outer one's turn.
    """
    outermost = not connection.in_atomic_block
    # SQLite makes a second writer sleep and retry, in no order. Queueing here keeps the slowest writes short.
    with nullcontext() if settings.ON_POSTGRES else _turn, transaction.atomic():
        if settings.ON_POSTGRES and outermost:
            _take_turn(scopes)
        yield


def _take_turn(scopes: Sequence[str]) -> None:
    # All at the start and in one order, so that no two changes can wait for each other.
    locks = [f"SELECT pg_advisory_xact_lock{'_shared' if scopes else ''}({_EVERYTHING})"]
    locks += [f"SELECT pg_advisory_xact_lock({number})" for number in sorted(map(lock_number, scopes))]
    with connection.cursor() as cursor:
        cursor.execute("; ".join([_IDLE_LIMIT, *locks]))
