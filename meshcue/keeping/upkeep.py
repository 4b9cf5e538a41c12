"""The server's own collecting, more patient than `meshcue gc`, so that a data folder needs no care."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import connection

_FIRST_SECONDS = 30
_BETWEEN = timedelta(hours=6)
_FILES_KEPT, _CACHES_KEPT = timedelta(days=7), timedelta(days=30)
_log = logging.getLogger(__name__)


def start() -> None:
    threading.Thread(target=_repeat, name="upkeep", daemon=True).start()


def run_once() -> None:
    from meshcue.keeping import collecting, turns

    with turns.turn(settings.HOME, lambda: None):
        collected = collecting.collect(collecting.Patience(_FILES_KEPT, _CACHES_KEPT))
    if collected.removed or collected.rows:
        _log.info("Cleared out %d unused files and %d expired rows", collected.total.files, collected.rows.total())


def _repeat() -> None:
    time.sleep(_FIRST_SECONDS)
    while True:
        try:
            run_once()
        except Exception:
            _log.exception("Unused files and expired rows could not be cleared out")
        finally:
            connection.close()
        time.sleep(_BETWEEN.total_seconds())
