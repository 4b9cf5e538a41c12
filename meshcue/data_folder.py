"""Taking a data folder into use: its lock, its release check and its migrations."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import django
from filelock import FileLock, Timeout

from meshcue import __version__
from meshcue.client import local_server
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

_PATIENCE_SECONDS = 60


@contextmanager
def taken(home: Home) -> Iterator[local_server.Found | None]:
    """Holds the folder's lock and gives None, or gives the running server that holds it."""
    home.create()
    lock = FileLock(home.lock)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    running = None
    # The holder may be a server that is still starting or stopping, or a short command.
    while not (running or lock.is_locked):
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            running = local_server.find(home, timeout=2)
        if time.monotonic() > deadline:
            cause = f"Another MeshCue process holds {home.path} and does not answer."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Run `meshcue stop --force`.")
    try:
        yield running
    finally:
        lock.release()


def start_django(home: Home) -> None:
    os.environ["MESHCUE_HOME"] = str(home.path)
    os.environ["DJANGO_SETTINGS_MODULE"] = "meshcue.settings"
    django.setup()


def migrate(home: Home) -> None:
    """Only while holding the lock."""
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    marker = home.path / "release"
    written_by = marker.read_text(encoding="utf-8").strip() if marker.exists() else "0"
    executor = MigrationExecutor(connection)
    unknown = set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes)
    if unknown or _numbers(written_by) > _numbers(__version__):
        cause = f"The data folder {home.path} was written by a newer MeshCue than this one ({__version__})."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Upgrade MeshCue, or set MESHCUE_HOME to another folder.")
    if written_by != __version__:
        home.write(marker.name, __version__)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        from django.core.management import call_command

        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]
