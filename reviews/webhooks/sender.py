"""The thread that empties the outbox. Every server process runs one, and each attempt has a thread of its own."""

import logging
import threading
import time
from contextlib import suppress
from datetime import datetime

from django.db import Error, connection
from django.utils import timezone

from models3d import database
from reviews.webhooks import delivering, outbox, posting

# Only for what another process left behind: this one's events wake it at once.
_LOOK_SECONDS = 5.0
_PRUNE_SECONDS = 3600
_STOP_SECONDS = 2

_log = logging.getLogger(__name__)
_stopping = threading.Event()
_watcher: threading.Thread | None = None
_attempts: dict[tuple[int, datetime], threading.Thread] = {}
"""By webhook and lease."""


def start() -> None:
    global _watcher
    _stopping.clear()
    _watcher = threading.Thread(target=_watch, name="webhooks", daemon=True)
    _watcher.start()


def stop() -> None:
    """An attempt that does not end soon is abandoned, and the next server makes it again."""
    _stopping.set()
    outbox.changed.set()
    deadline = time.monotonic() + _STOP_SECONDS
    if _watcher:
        _watcher.join(_STOP_SECONDS)
    for (webhook_id, lease), attempt in _attempts.copy().items():
        attempt.join(max(deadline - time.monotonic(), 0))
        with suppress(Error):
            delivering.release(webhook_id, lease)


def _watch() -> None:
    next_pruning = time.monotonic()
    while True:
        outbox.changed.clear()
        if _stopping.is_set():
            return
        seconds = _LOOK_SECONDS
        try:
            seconds = _start_those_due()
            if time.monotonic() >= next_pruning:
                next_pruning = time.monotonic() + _PRUNE_SECONDS
                delivering.prune()
        except Exception as error:
            if not database.is_outage(error):
                _log.exception("The outbox of the webhooks could not be read")
        finally:
            connection.close()
        outbox.changed.wait(seconds)


def _start_those_due() -> float:
    """Gives the seconds until it should look again."""
    seconds = _LOOK_SECONDS
    for webhook_id, due, leased_until in list(delivering.waiting().values_list("pk", "due", "leased_until")):
        if (ahead := (max(due, leased_until) - timezone.now()).total_seconds()) > 0:
            seconds = min(seconds, ahead)
        elif lease := delivering.take(webhook_id):
            attempt = threading.Thread(target=_attempt, args=(webhook_id, lease), name="webhook", daemon=True)
            _attempts[webhook_id, lease] = attempt
            attempt.start()
    return seconds


def _attempt(webhook_id: int, lease: datetime) -> None:
    try:
        if delivery := delivering.oldest_pending(webhook_id):
            connection.close()
            delivering.record(delivery, posting.post(delivery.webhook, delivery), lease)
        else:
            delivering.release(webhook_id, lease)
    except Exception as error:
        # Its message could hold the address. The lease runs out, and the delivery is tried again.
        _log.error("Webhook %s could not be sent: %s", webhook_id, type(error).__name__)
    finally:
        connection.close()
        del _attempts[webhook_id, lease]
        outbox.changed.set()
