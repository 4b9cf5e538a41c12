"""Putting a verified backup in place: first its files, which only add, and then its database in one step."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections

from meshcue import __version__, data_folder
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home
from meshcue.keeping import turns
from meshcue.keeping.backups import layout, snapshots, withdrawals, writing
from meshcue.keeping.backups.reading import Backup
from models3d import store
from models3d.stores import kinds
from models3d.stores.folder import sync, sync_folder

Report = Callable[[str], None]
# A server makes the local token and person by itself, so they are nobody's data.
_ANY_DATA = """
    SELECT 1 FROM reviews_project UNION ALL SELECT 1 FROM reviews_savedprofile UNION ALL SELECT 1 FROM reviews_webhook
    UNION ALL SELECT 1 FROM reviews_token WHERE NOT is_local UNION ALL SELECT 1 FROM reviews_person WHERE NOT is_local
    LIMIT 1
"""
_KEEPS = "Add --replace, which first backs up what is there."


@dataclass(frozen=True)
class Restored:
    replaced: Path | None
    """The backup of what was there."""
    notices: list[str]


@dataclass(frozen=True)
class _Present:
    has_data: bool
    installation: str = ""


def restore(home: Home, backup: Backup, database: Path, report: Report, *, replace: bool) -> Restored:
    """`database` is the verified copy. Only while holding the data folder's lock."""
    with _alone_at_postgres(home) as postgres, turns.turn(home, lambda: report("Waiting for a backup or `gc` to end")):
        present = _present_in(postgres) if postgres else _present_in_sqlite()
        replaces = _require_room(home, backup, present, replace=replace)
        kept = None
        if replaces and (postgres or snapshots.live_sqlite().exists()):
            kept = writing.own_folder(home) / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
            writing.write(home, kept, report, as_it_lies=True)
        report("Looking for access that was taken away since")
        replaced = sorted(writing.own_folder(home).glob("replaced-*.zip"))
        withdrawn = withdrawals.carry_over(database, backup.manifest, replaced)
        keys = backup.keys
        for number, key in enumerate(keys, 1):
            report(f"Restoring file {number:,} of {len(keys):,}")
            # One that was damaged before the backup was taken may have been mended here since.
            if not store.exists(key) or backup.holds_sound(key):
                backup.put_back(key)
        # They were made from other rows, and perhaps from other triangles.
        for kind in (kinds.LAYERS, *kinds.CACHES):
            for file in store.listing(kind):
                store.delete(file.key)
        # A new id, so that the database which these files came with can no longer be served with them, or collect them.
        installation = withdrawn.installation_id()
        _rename(database, installation)
        notices = withdrawn.notices() + ([] if kept and withdrawn.has_later_secrets else _put_secrets(home, backup))
        if postgres:
            from meshcue.keeping.backups.postgres import copy_in

            copy_in(postgres, database, report)
        else:
            _put_sqlite(database)
        store.mark_installation(installation)
        home.write(data_folder.RELEASE_FILE, __version__)
    return Restored(kept, notices)


@contextmanager
def _alone_at_postgres(home: Home) -> Iterator[Any]:
    """A connection to an up-to-date database, at which no server can start meanwhile. None for SQLite."""
    with data_folder.turn_at_migrating() as postgres:
        if postgres:
            data_folder.require_no_others(postgres)
            data_folder.migrate_schema(home)
        yield postgres


def _present_in(database: Any) -> _Present:
    row = database.execute("SELECT id FROM models3d_installation").fetchone()
    return _Present(bool(database.execute(_ANY_DATA).fetchone()), row[0] if row else "")


def _present_in_sqlite() -> _Present:
    if not snapshots.live_sqlite().exists():
        return _Present(has_data=False)
    try:
        with snapshots.open_sqlite(snapshots.live_sqlite()) as database:
            return _present_in(database)
    except sqlite3.DatabaseError:
        # Damaged, or of another release.
        return _Present(has_data=True)


def _require_room(home: Home, backup: Backup, present: _Present, *, replace: bool) -> bool:
    """Whether anything would be replaced."""
    if not backup.manifest.has_files and not store.holds_lasting_files() and not present.has_data:
        cause = f"This backup was taken before a migration and holds only the database. {store.place()} has no files."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Restore it in the data folder that it was taken in.")
    own = ["", present.installation, backup.manifest.installation if store.is_in_data_folder() else ""]
    is_foreign = store.installation() not in own and store.holds_lasting_files()
    if present.has_data and not replace:
        place = "The database of DATABASE_URL" if settings.ON_POSTGRES else f"The data folder {home.path}"
        raise MeshCueError(Code.CONFLICT, f"{place} already holds data.", f"Restore into an empty one. Or: {_KEEPS}")
    if is_foreign and not replace:
        cause = f"The files in {store.place()} belong to another database, which could no longer use them."
        raise MeshCueError(Code.CONFLICT, cause, f"Choose an empty place for files. If that database is gone: {_KEEPS}")
    return present.has_data or is_foreign


def _rename(database: Path, installation: str) -> None:
    with snapshots.open_sqlite(database) as copy:
        copy.execute("DELETE FROM models3d_installation")
        # The first process to start adds the digest of its key.
        copy.execute("INSERT INTO models3d_installation (id, key_digest) VALUES (?, '')", [installation])


def _put_secrets(home: Home, backup: Backup) -> list[str]:
    home.write(home.token.name, backup.text(layout.LOCAL_TOKEN))
    key = backup.text(layout.SECRET_KEY)
    home.write("secret_key", key)
    if os.environ.get("MESHCUE_SECRET_KEY", "").strip() in ("", key):
        return []
    return [
        "MESHCUE_SECRET_KEY is not the backup's key, so everyone is signed out and guests need new invites. "
        f"To avoid that, set it to the text of {home.path / 'secret_key'} before starting any process."
    ]


def _put_sqlite(database: Path) -> None:
    live = snapshots.live_sqlite()
    connections.close_all()
    with database.open("r+b") as file:
        sync(file)
    # Left in place, the old log would be replayed into the new database.
    for suffix in ("-wal", "-shm", "-journal"):
        live.with_name(live.name + suffix).unlink(missing_ok=True)
    database.replace(live)
    sync_folder(live.parent)
