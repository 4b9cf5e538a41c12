"""Taking a backup, whatever release wrote the data and whether or not its server is running."""

import io
import os
import secrets
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from django.conf import settings

from meshcue import __version__, data_folder
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home
from meshcue.keeping.backups import layout, snapshots
from models3d import installation, integrity, store
from models3d.stores import kinds
from models3d.stores.folder import sync, sync_folder

Report = Callable[[str], None]
_KEPT_BEFORE_MIGRATING = 3


@dataclass(frozen=True)
class Written:
    manifest: layout.Manifest
    is_current: bool
    """Its database is whole and has exactly this release's migrations."""
    database_damage: str | None


def own_folder(home: Home) -> Path:
    """For the backups that MeshCue takes by itself."""
    (folder := home.path / "backups").mkdir(mode=0o700, exist_ok=True)
    return folder


def before_migrating(home: Home, applied_count: int) -> Path:
    """Named by the state that it holds, so that a migration which keeps failing cannot push out the good one."""
    target = own_folder(home) / f"before-{__version__}-from-{applied_count}.zip"
    write(home, target, lambda _: None, with_files=False)
    for old in sorted(target.parent.glob("before-*.zip"), key=os.path.getmtime)[:-_KEPT_BEFORE_MIGRATING]:
        old.unlink()
    return target


def write(home: Home, target: Path, report: Report, *, with_files: bool = True, as_it_lies: bool = False) -> Written:
    """With files, only in its `turn`. They are listed after the snapshot, so all that it names are among them.

    Files that are not this database's are refused, unless it is to be kept `as_it_lies`.
    """
    members: dict[str, str] = {}
    with _appearing(target) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:

        def add(name: str, stream: IO[bytes]) -> None:
            # Most model files are large and shrink little, and a database shrinks several times.
            archive.compression = zipfile.ZIP_STORED if name.startswith(layout.FILES) else zipfile.ZIP_DEFLATED
            with closing(stream), archive.open(name, "w", force_zip64=True) as member:
                members[name] = integrity.sha256_of(stream, member)

        report("Copying the database")
        # Not in the scratch folder, which a server empties when it starts.
        with tempfile.TemporaryDirectory(dir=store.spare_folder()) as folder:
            created, copy = datetime.now(UTC), Path(folder, layout.DATABASE)
            copies, damage = _copy_database(copy, report)
            is_current = not damage and _is_current(copy)
            if is_current and not as_it_lies:
                installation.require_own()
            for each in copies:
                add(each.name, each.open("rb"))
        add(layout.SECRET_KEY, io.BytesIO(settings.SECRET_KEY.encode()))
        add(layout.LOCAL_TOKEN, io.BytesIO(settings.LOCAL_TOKEN.encode()))
        for number, key in enumerate(_lasting_keys() if with_files else (), 1):
            report(f"Copying file {number:,}")
            try:
                stream = store.open_stored(key)
            except (FileNotFoundError, PermissionError):
                continue
            add(layout.FILES + key, stream)
        manifest = layout.Manifest(
            format="meshcue-backup",
            format_version=layout.FORMAT_VERSION,
            release=__version__ if settings.ON_POSTGRES else data_folder.written_by(home),
            created=created,
            installation=store.installation(),
            has_files=with_files,
            members=members,
        )
        archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
    return Written(manifest, is_current, damage)


def _lasting_keys() -> Iterator[str]:
    return (file.key for kind in kinds.LASTING for file in store.listing(kind) if kinds.is_lasting(file.key))


def _copy_database(copy: Path, report: Report) -> tuple[list[Path], str | None]:
    """The files to keep, and any damage. A database too damaged to open is kept as it lies, for whoever can mend it."""
    if settings.ON_POSTGRES:
        from meshcue.keeping.backups import postgres

        postgres.copy_out(copy, report)
        return [copy], None
    try:
        snapshots.copy_sqlite(copy)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        return sorted(snapshots.live_sqlite().parent.glob(f"{layout.DATABASE}*")), str(error)
    return [copy], snapshots.damage_in(copy)


def _is_current(copy: Path) -> bool:
    with snapshots.open_sqlite(copy) as database:
        has_migrations = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone()
        return bool(has_migrations) and snapshots.applied(database) == snapshots.known()


@contextmanager
def _appearing(target: Path) -> Iterator[IO[bytes]]:
    """An owner-only file that has its name only once it is whole and on the disk."""
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            yield file
            sync(file)
        partial.replace(target)
        sync_folder(target.parent)
    except (OSError, sqlite3.OperationalError) as error:
        cause = f"The backup {target} could not be written: {getattr(error, 'strerror', None) or error}."
        remedy = "Check that its folder exists, and that both it and the data folder have room and may be written to."
        raise MeshCueError(Code.DATA_FOLDER, cause, remedy) from None
    finally:
        partial.unlink(missing_ok=True)
