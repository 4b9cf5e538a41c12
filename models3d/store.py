"""Stored files, by key. A file is written, synced and renamed before any row names it, and never changes."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from meshcue.contract import limits
from meshcue.home import Home

# Raised whenever display files change, so that they are built again.
DISPLAY_VERSION = 1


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


def path(key: str) -> Path:
    return Home.find().path / "files" / key


def exists(key: str) -> bool:
    return path(key).exists()


@contextmanager
def writing(key: str) -> Iterator[BinaryIO]:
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
    partial = Home.find().scratch / secrets.token_hex(16)
    partial.parent.mkdir(exist_ok=True)
    try:
        with partial.open("xb") as file:
            yield file
    finally:
        partial.unlink(missing_ok=True)


def _keep(file: BinaryIO, key: str) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    target = path(key)
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        return
    Path(file.name).replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
