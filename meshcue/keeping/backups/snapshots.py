"""The database at one instant, as an SQLite file, and such a file's way up to this release."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

Migrations = set[tuple[str, str]]
_ALIAS = "snapshot"


def open_sqlite(path: Path) -> "closing[sqlite3.Connection]":
    """Without Django, which would make a missing file and change the journal of an existing one."""
    return closing(sqlite3.connect(f"file:{quote(str(path))}?mode=rw", uri=True, timeout=30, isolation_level=None))


def live_sqlite() -> Path:
    return Path(str(settings.DATABASES["default"]["NAME"]))


def copy_sqlite(target: Path) -> None:
    with open_sqlite(live_sqlite()) as live, closing(sqlite3.connect(target)) as copy:
        copy.execute("PRAGMA synchronous=OFF")
        # In one step, which is one read transaction: writers go on, and cannot make it start over.
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def damage_in(path: Path) -> str | None:
    """SQLite's own words for the first thing wrong."""
    try:
        with open_sqlite(path) as database:
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                return " ".join(verdict.split())
            orphan = database.execute("PRAGMA foreign_key_check").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return orphan and f"a row of {orphan[0]} names one of {orphan[2]} that does not exist"


def applied(database: Any) -> Migrations:
    """On a direct connection to either kind."""
    return set(database.execute("SELECT app, name FROM django_migrations").fetchall())


def known() -> Migrations:
    return set(MigrationLoader(None).graph.nodes)


def migrate(path: Path, migrations: Migrations) -> None:
    """Applies those that it lacks, making the file if there is none."""
    with _attached(path) as connection:
        executor = MigrationExecutor(connection)
        lacking = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate(None, [step for step in lacking if (step[0].app_label, step[0].name) in migrations])


@contextmanager
def _attached(path: Path) -> Iterator[Any]:
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=0"}}
    connections.settings[_ALIAS] = connections.configure_settings({"default": given})["default"]
    try:
        yield connections[_ALIAS]
    finally:
        connections[_ALIAS].close()
        del connections[_ALIAS]
        del connections.settings[_ALIAS]
