"""Opening a backup and proving that it is whole."""

import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from meshcue import __version__, data_folder
from meshcue.contract.errors import Code, MeshCueError
from meshcue.keeping.backups import layout, snapshots
from models3d import integrity, store
from models3d.stores import kinds

_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Backup:
    archive: zipfile.ZipFile
    manifest: layout.Manifest

    @property
    def keys(self) -> list[str]:
        return [name.removeprefix(layout.FILES) for name in self.manifest.members if name.startswith(layout.FILES)]

    def copy(self, name: str, target: IO[bytes] | None) -> None:
        """Raises unless the member matches its hash."""
        try:
            with self.archive.open(name) as member:
                matches = integrity.sha256_of(member, target) == self.manifest.members[name]
        except KeyError:
            raise damaged(f"it lacks {name}") from None
        except _UNREADABLE:
            matches = False
        if not matches:
            raise damaged(f"{name} does not match its hash")

    @contextmanager
    def database(self) -> Iterator[Path]:
        """A copy that lasts for the block."""
        with tempfile.TemporaryDirectory(dir=store.spare_folder()) as folder:
            with (copy := Path(folder, layout.DATABASE)).open("wb") as file:
                self.copy(layout.DATABASE, file)
            yield copy

    def holds_sound(self, key: str) -> bool:
        """A file can match the manifest and still have been damaged before it was backed up."""
        if layout.FILES + key not in self.manifest.members:
            return False
        try:
            with self.archive.open(layout.FILES + key) as member:
                return integrity.holds(key, member)
        except (KeyError, *_UNREADABLE):
            return False

    def put_back(self, key: str) -> None:
        with store.writing(key) as file:
            self.copy(layout.FILES + key, file)

    def text(self, name: str) -> str:
        return self.archive.read(name).decode()


@contextmanager
def opened(path: Path, *, any_release: bool = False) -> Iterator[Backup]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise MeshCueError(Code.FILE_UNREADABLE, f"{path}: {error.strerror}.", "Check the path.") from None
    except _UNREADABLE:
        raise _no_backup(path) from None
    with archive:
        try:
            text = archive.read(layout.MANIFEST)
            header = layout.Header.model_validate_json(text)
        except (KeyError, OSError, *_UNREADABLE):
            raise _no_backup(path) from None
        if header.format_version > layout.FORMAT_VERSION or (data_folder.is_newer(header.release) and not any_release):
            raise _newer(header)
        try:
            backup = Backup(archive, layout.Manifest.model_validate_json(text))
        except ValidationError:
            raise damaged("its manifest cannot be read") from None
        if not all(map(kinds.is_lasting, backup.keys)):
            raise damaged("it names a file that MeshCue would not store")
        yield backup


@contextmanager
def verified(backup: Backup, report: Callable[[str], None]) -> Iterator[Path]:
    """Checks every member, and gives a copy of the database that has been brought up to this release."""
    others = sorted({*backup.manifest.members, layout.SECRET_KEY, layout.LOCAL_TOKEN} - {layout.DATABASE})
    for number, name in enumerate(others, 1):
        report(f"Verifying file {number:,} of {len(others):,}")
        backup.copy(name, None)
    report("Verifying the database")
    with backup.database() as copy:
        if damage := snapshots.damage_in(copy):
            raise damaged(f"its database was damaged when it was taken ({damage})")
        with snapshots.open_sqlite(copy) as database:
            migrations = snapshots.applied(database)
        if migrations - snapshots.known():
            raise _newer(backup.manifest)
        if migrations != snapshots.known():
            report("Migrating the database")
            snapshots.migrate(copy, snapshots.known())
        yield copy


def damaged(how: str) -> MeshCueError:
    return MeshCueError(Code.INVALID_INPUT, f"The backup is damaged: {how}.", "Use another copy, or an earlier backup.")


def _newer(header: layout.Header) -> MeshCueError:
    cause = f"The backup was written by a newer MeshCue ({header.release[:40]}) than this one ({__version__})."
    return MeshCueError(Code.SERVER_RELEASE, cause, "Upgrade MeshCue.")


def _no_backup(path: Path) -> MeshCueError:
    remedy = "Give a whole file from `meshcue backup`. A project's .meshcue.zip goes to `meshcue import_project`."
    return MeshCueError(Code.INVALID_INPUT, f"{path} is not a MeshCue backup, or it is cut short.", remedy)
