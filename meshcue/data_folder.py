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


@contextmanager
def opened(home: Home) -> Iterator[local_server.Found | None]:
    """Django, on a database of this release, for a local command. It gives the running server, if there is one."""
    with taken(home) as running:
        start_django(home)
        if running:
            local_server.require_this_release(running, home)
        else:
            migrate(home)
        yield running


def prepare_for_geometry() -> None:
    """For a process that stores files and starts workers."""
    os.umask(0o077)
    # The workers' matrices are small, and idle BLAS threads spin on the cores that others need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def start_django(home: Home) -> None:
    os.environ["MESHCUE_HOME"] = str(home.path)
    os.environ["DJANGO_SETTINGS_MODULE"] = "meshcue.settings"
    django.setup()


def migrate(home: Home) -> None:
    """Brings the database up to this release, and refuses files or a key that are not its own.

    For SQLite, only while holding the folder's lock.
    """
    from models3d import installation

    with _turn_at_migrating():
        _migrate(home)
        installation.join()


@contextmanager
def _turn_at_migrating() -> Iterator[None]:
    from django.conf import settings
    from django.db import connection

    from models3d import database

    if not settings.ON_POSTGRES:
        yield
        return
    import psycopg

    try:
        # Directly, because the pool reports every failure as a time-out.
        guard = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        cause = f"The database cannot be reached: {str(error).strip().splitlines()[0]}"
        raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Start Postgres, or mend DATABASE_URL.") from None
    with guard:
        guard.execute("SELECT pg_advisory_lock(%s)", [database.lock_number("migrating")])
        tables = connection.introspection.table_names()
        if tables and "django_migrations" not in tables:
            cause = "DATABASE_URL names a database that holds another program's tables."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Give MeshCue an empty database, or unset DATABASE_URL.")
        if guard.info.parameter_status("server_encoding") != "UTF8":
            cause = "The database's encoding is not UTF8."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Use `createdb --encoding=UTF8 --template=template0`.")
        try:
            yield
        finally:
            database.release()


def _migrate(home: Home) -> None:
    from django.conf import settings
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    marker = home.path / "release"
    written_by = marker.read_text(encoding="utf-8").strip() if marker.exists() else "0"
    executor = MigrationExecutor(connection)
    unknown = set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes)
    if unknown and settings.ON_POSTGRES:
        cause = f"The database was written by another program, or by a newer MeshCue than this one ({__version__})."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Upgrade MeshCue, or check DATABASE_URL.")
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
