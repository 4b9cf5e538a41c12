"""Stored files, by key. A file is durable, in a folder or a bucket, before any row names it.

A key always means the same content. Storing it again replaces the copy, which mends a damaged one.
"""

import hashlib
import posixpath
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from meshcue.contract import limits
from meshcue.home import Home
from models3d.stores import kinds
from models3d.stores.choosing import chosen
from models3d.stores.folder import Folder, Stored, surplus, sync

# Raised whenever display files change, so that they are built again.
DISPLAY_VERSION = 1
# Listings leave out names that start with a dot.
_INSTALLATION_KEY = ".installation"
_ABANDONED_SECONDS = 24 * 60 * 60
_pruned: dict[str, float] = {}


@dataclass(frozen=True)
class Blob:
    sha256: str
    bytes: int


def source_key(sha256: str) -> str:
    return f"sources/{sha256}"


def artifact_key(artifact: str) -> str:
    return f"artifacts/{artifact}.npz"


def display_key(artifact: str, *, finished: bool) -> str:
    return f"layers/{artifact}.{'finished' if finished else 'first'}{DISPLAY_VERSION}"


def keys_of(artifact: str) -> list[str]:
    """Its own, and those of its layers."""
    return [artifact_key(artifact), *(display_key(artifact, finished=each) for each in (True, False))]


def path(key: str) -> Path:
    """For reading soon. With a bucket it is a copy on this machine. Where nothing is stored, nothing is at the path."""
    return chosen().path(key)


def open_stored(key: str) -> IO[bytes]:
    """The stored bytes themselves, never a cached copy, to be read from start to end. Raises FileNotFoundError."""
    return chosen().open(key)


def find(key: str) -> Stored | None:
    return chosen().find(key)


def exists(key: str) -> bool:
    return find(key) is not None


def size(key: str) -> int:
    if found := find(key):
        return found.bytes
    raise FileNotFoundError(key)


def touch(key: str) -> bool:
    """Whether it is there. It then counts as just used, and `delete_unused` spares it."""
    return chosen().touch(key)


def listing(folder: str = "") -> Iterator[Stored]:
    """Every file at any depth in a folder such as `sources`, or in the whole store."""
    return chosen().listing(folder)


def delete(key: str) -> None:
    chosen().delete(key)


def delete_unused(key: str, since: float) -> bool:
    """Unless it was stored or touched since then, even at this very moment. True if it is gone."""
    return chosen().delete_unused(key, since)


def holds_lasting_files() -> bool:
    return any(next(listing(kind), None) for kind in kinds.LASTING)


def prune(beside: str, most_bytes: int, most_files: int) -> None:
    """In the folder of the key `beside`, drops the files that were used longest ago."""
    folder = posixpath.dirname(beside)
    if time.time() - _pruned.get(folder, 0) >= chosen().prune_seconds:
        _pruned[folder] = time.time()
        for old in surplus(listing(folder), most_bytes, most_files):
            # Windows keeps a file that is being read.
            with suppress(OSError):
                delete(old.key)


def place() -> str:
    """For a message."""
    return str(chosen())


def is_in_data_folder() -> bool:
    backend = chosen()
    return isinstance(backend, Folder) and backend.root == Home.find().path / "files"


def is_in_bucket() -> bool:
    return not isinstance(chosen(), Folder)


def local_folders() -> list[Path]:
    """Where this machine writes stored files, or its copies of them."""
    return [chosen().root, chosen().scratch]


def spare_folder() -> Path:
    """For a command's own large files: unlike the scratch folder, it is not emptied when a server starts."""
    (folder := Home.find().path / "spare").mkdir(parents=True, exist_ok=True)
    return folder


def installation() -> str:
    """The id of the database that these files belong to, or nothing."""
    with suppress(FileNotFoundError), closing(open_stored(_INSTALLATION_KEY)) as file:
        return file.read().decode()
    return ""


def mark_installation(installation_id: str) -> None:
    if installation() != installation_id:
        with _partial() as file:
            file.write(installation_id.encode())
            _keep(file, _INSTALLATION_KEY)


def clear_scratch(*, alone: bool) -> None:
    """Removes what dead processes left. Unless `alone` in its data folder, a process spares what may be in use."""
    own = Home.find().scratch
    for folder in {own, chosen().scratch, spare_folder()}:
        folder.mkdir(parents=True, exist_ok=True)
        for entry in folder.iterdir():
            with suppress(OSError):
                if (alone and folder == own) or time.time() - entry.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


@contextmanager
def writing(key: str) -> Iterator[BinaryIO]:
    if not kinds.is_known(key):
        raise ValueError(f"{key} is of no kind in {kinds.__name__}, so it would be neither backed up nor collected")
    with _partial() as file:
        yield file
        _keep(file, key)


def put_source(stream: IO[bytes]) -> Blob:
    digest = hashlib.sha256()
    with _partial() as file:
        while chunk := stream.read(limits.MIB):
            digest.update(chunk)
            file.write(chunk)
        blob = Blob(digest.hexdigest(), file.tell())
        # Written even when it is already there: a quicker answer would reveal what others have uploaded.
        _keep(file, source_key(blob.sha256))
    return blob


@contextmanager
def _partial() -> Iterator[BinaryIO]:
    partial = chosen().scratch / secrets.token_hex(16)
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("xb") as file:
            yield file
    finally:
        partial.unlink(missing_ok=True)


def _keep(file: BinaryIO, key: str) -> None:
    sync(file)
    file.close()
    chosen().keep(Path(file.name), key)
