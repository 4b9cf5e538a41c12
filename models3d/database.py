"""What differs when the database is Postgres, which other processes use too."""

import hashlib

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection


def release() -> None:
    """Before a wait: gives this thread's connection back to the pool. Its next query takes another."""
    if settings.ON_POSTGRES and not connection.in_atomic_block:
        connection.close()


def is_outage(error: BaseException) -> bool:
    """The same call may succeed later."""
    if not settings.ON_POSTGRES:
        return False
    from psycopg.errors import IdleInTransactionSessionTimeout

    ended_for_idling = isinstance(error.__cause__, IdleInTransactionSessionTimeout)
    return ended_for_idling or isinstance(error, OperationalError | InterfaceError)


def lock_number(name: str) -> int:
    """For an advisory lock."""
    return int.from_bytes(hashlib.sha256(f"meshcue {name}".encode()).digest()[:8], signed=True)


def answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except (OperationalError, InterfaceError):
        return False
    return True
