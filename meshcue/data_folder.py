"""Taking a data folder into use: its lock, its release check and its migrations."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from meshcue import __version__
from meshcue.client import local_server, starting
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

if TYPE_CHECKING:
    import psycopg
    from django.db.migrations.executor import MigrationExecutor

RELEASE_FILE = "release"
_PATIENCE_SECONDS = 60
_DJANGOS_OWN = ("cursor_factory", "context")
# A machine that vanishes keeps its locks until Postgres gives it up: by these after a minute, otherwise two hours.
_PROBING = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 9"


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
    import django

    os.environ["MESHCUE_HOME"] = str(home.path)
    os.environ["DJANGO_SETTINGS_MODULE"] = "meshcue.settings"
    with starting.loading():
        django.setup()


def migrate(home: Home) -> None:
    """Brings the database up to this release, and refuses files or a key that are not its own.

    For SQLite, only while holding the folder's lock.
    """
    from models3d import installation

    with turn_at_migrating():
        migrate_schema(home)
        installation.join()


def start_on_data(home: Home) -> None:
    """Django, for a command that would be misled by an empty database and must not make one."""
    os.umask(0o077)
    if os.environ.get("DATABASE_URL", "").strip():
        start_django(home)
        with connect_directly() as database:
            if require_usable(database):
                return
        raise MeshCueError(Code.DATA_FOLDER, "The database is empty.", "Check DATABASE_URL.")
    if not (home.path / "meshcue.sqlite3").exists():
        raise MeshCueError(Code.DATA_FOLDER, f"{home.path} holds no database.", "Check MESHCUE_HOME and DATABASE_URL.")
    start_django(home)


def bring_up_to_date(home: Home) -> None:
    """As `opened`, for long work, during which a server may start."""
    with opened(home):
        pass


def is_free(home: Home, seconds: float) -> bool:
    """Whether no process holds the folder, or it lets go within that time."""
    if not home.path.is_dir():
        return True
    try:
        with FileLock(home.lock, timeout=seconds):
            return True
    except Timeout:
        return False


def connect_directly() -> "psycopg.Connection[Any]":
    """To Postgres, outside the pool, which reports every failure as a time-out."""
    import psycopg
    from django.db import connection

    # Without Django's cursors and conversions.
    given = {name: value for name, value in connection.get_connection_params().items() if name not in _DJANGOS_OWN}
    try:
        direct = psycopg.connect(**given, autocommit=True)
        direct.execute(_PROBING)
    except psycopg.Error as error:
        cause = f"The database cannot be reached: {str(error).strip().splitlines()[0]}"
        raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Start Postgres, or mend DATABASE_URL.") from None
    return direct


def require_usable(postgres: "psycopg.Connection[Any]") -> bool:
    """Whether it has tables already."""
    tables = postgres.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()").fetchall()
    if tables and ("django_migrations",) not in tables:
        cause = "DATABASE_URL names a database that holds another program's tables."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Give MeshCue an empty database, or unset DATABASE_URL.")
    if postgres.info.parameter_status("server_encoding") != "UTF8":
        cause = "The database's encoding is not UTF8."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Use `createdb --encoding=UTF8 --template=template0`.")
    return bool(tables)


def require_no_others(postgres: "psycopg.Connection[Any]") -> None:
    """Before this process has used its pool. Every server and worker keeps a connection open."""
    others = (
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        " AND usename IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'"
    )
    # One that has just closed is listed a moment longer.
    deadline = time.monotonic() + 2
    while count := postgres.execute(others).rowcount:
        if time.monotonic() > deadline:
            cause = f"The database is in use: other connections to it are open ({count})."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Stop every server and worker first, on every machine.")
        time.sleep(0.1)


@contextmanager
def turn_at_migrating() -> Iterator["psycopg.Connection[Any] | None"]:
    """No process starts on this Postgres database meanwhile. It gives the connection that holds the turn."""
    from django.conf import settings

    from models3d import database

    if not settings.ON_POSTGRES:
        yield None
        return
    with connect_directly() as guard:
        guard.execute("SELECT pg_advisory_lock(%s)", [database.lock_number("migrating")])
        require_usable(guard)
        try:
            yield guard
        finally:
            database.release()


def migrate_schema(home: Home) -> None:
    """Only in `turn_at_migrating`."""
    from django.conf import settings
    from django.db import DatabaseError, OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        if settings.ON_POSTGRES or isinstance(error, OperationalError):
            raise
        cause = f"The database in {home.path} is damaged: {error}."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Run `meshcue restore --replace BACKUP`.") from None
    applied = executor.loader.applied_migrations
    require_not_newer(home, set(applied) - set(executor.loader.graph.nodes))
    is_behind = bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    if is_behind and applied and not settings.ON_POSTGRES:
        from meshcue.keeping.backups import writing

        writing.before_migrating(home, len(applied))
    if written_by(home) != __version__:
        home.write(RELEASE_FILE, __version__)
    if not (settings.ON_POSTGRES or connection.introspection.table_names()):
        _create_tables(executor)
    elif is_behind:
        from django.core.management import call_command

        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _create_tables(executor: "MigrationExecutor") -> None:
    """Straight from the models. The migrations rebuild an SQLite table for each field, which takes seconds."""
    from django.apps import apps
    from django.core.management.sql import emit_post_migrate_signal

    models: list[Any] = [*apps.get_models(), executor.recorder.Migration]
    with executor.connection.schema_editor() as editor:
        for model in models:
            editor.create_model(model)
        for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes()):
            executor.recorder.record_applied(migration.app_label, migration.name)
        emit_post_migrate_signal(0, False, executor.connection.alias)


def require_not_newer(home: Home, unknown_migrations: set[tuple[str, str]]) -> None:
    from django.conf import settings

    if unknown_migrations and settings.ON_POSTGRES:
        raise newer_database()
    if unknown_migrations or is_newer(written_by(home)):
        cause = f"The data folder {home.path} was written by a newer MeshCue than this one ({__version__})."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Upgrade MeshCue, or set MESHCUE_HOME to another folder.")


def newer_database() -> MeshCueError:
    cause = f"The database was written by another program, or by a newer MeshCue than this one ({__version__})."
    return MeshCueError(Code.DATA_FOLDER, cause, "Upgrade MeshCue, or check DATABASE_URL.")


def written_by(home: Home) -> str:
    marker = home.path / RELEASE_FILE
    return marker.read_text(encoding="utf-8").strip() if marker.exists() else "0"


def is_newer(release: str) -> bool:
    return _numbers(release) > _numbers(__version__)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]
