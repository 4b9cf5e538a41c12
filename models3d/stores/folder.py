"""Files in a folder: the data folder's own, one that several machines mount, or a bucket's cache."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

FRESH_SECONDS = 600
"""Beside a running server, nothing that was used this lately is collected."""


@dataclass(frozen=True)
class Stored:
    key: str
    bytes: int
    modified: float
    """Seconds since the epoch, when it was last written or touched."""


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Network disks refuse this.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Makes a renaming in it durable."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def surplus(files: Iterable[Stored], most_bytes: int, most_files: float = float("inf")) -> Iterator[Stored]:
    """Those that do not fit once the most recent have their places."""
    held = 0
    for count, file in enumerate(sorted(files, key=lambda file: file.modified, reverse=True), 1):
        held += file.bytes
        if held > most_bytes or count > most_files:
            yield file


@dataclass(frozen=True)
class Folder:
    root: Path
    scratch: Path
    """On the same disk, so that a finished file is renamed into place."""
    prune_seconds = 0

    def __str__(self) -> str:
        return str(self.root)

    def path(self, key: str) -> Path:
        return self.root / key

    def open(self, key: str) -> IO[bytes]:
        return self.path(key).open("rb")

    def find(self, key: str) -> Stored | None:
        try:
            status = self.path(key).stat()
        except FileNotFoundError:
            return None
        return Stored(key, status.st_size, status.st_mtime)

    def touch(self, key: str) -> bool:
        try:
            with self._turn_at(key):
                os.utime(self.path(key))
        except FileNotFoundError:
            return False
        return True

    def keep(self, finished: Path, key: str) -> None:
        target = self.path(key)
        # The root too: another writer may have made this file's folder, and not have synced it yet.
        changed = {self.root, target.parent, *(folder.parent for folder in target.parents if not folder.exists())}
        target.parent.mkdir(parents=True, exist_ok=True)
        with self._turn_at(key):
            try:
                finished.replace(target)
            except PermissionError:
                # Windows keeps a file that is being read.
                if os.name == "posix" or not target.exists():
                    raise
                os.utime(target)
        for folder in changed:
            sync_folder(folder)

    def delete_unused(self, key: str, since: float) -> bool:
        with self._lock():
            if (found := self.find(key)) and found.modified >= since:
                return False
            try:
                self.delete(key)
            except PermissionError:
                if os.name == "posix":
                    raise
                return False
        return True

    def _turn_at(self, key: str) -> AbstractContextManager[object]:
        """Only a file that is there, and old, can be between `delete_unused`'s look and its removal."""
        found = self.find(key)
        return self._lock() if found and time.time() - found.modified > FRESH_SECONDS else nullcontext()

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self.root / ".lock").acquire(poll_interval=0.002)

    def delete(self, key: str) -> None:
        self.path(key).unlink(missing_ok=True)

    def listing(self, folder: str) -> Iterator[Stored]:
        with suppress(FileNotFoundError), os.scandir(self.path(folder)) as entries:
            for entry in entries:
                key = f"{folder}/{entry.name}".lstrip("/")
                if entry.name.startswith(".") or entry.name == "lost+found":
                    continue
                if entry.is_dir():
                    yield from self.listing(key)
                elif found := self.find(key):
                    yield found
