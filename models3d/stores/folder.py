"""Files in a folder: the data folder's own, one that several machines mount, or a bucket's cache."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Stored:
    key: str
    bytes: int
    modified: float
    """Seconds since the epoch, when it was last written or touched."""


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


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
            os.utime(self.path(key))
        except FileNotFoundError:
            return False
        return True

    def keep(self, finished: Path, key: str) -> None:
        if self.touch(key):
            return
        target = self.path(key)
        changed = [target.parent, *(folder.parent for folder in target.parents if not folder.exists())]
        target.parent.mkdir(parents=True, exist_ok=True)
        finished.replace(target)
        for folder in changed if os.name == "posix" else ():
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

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
