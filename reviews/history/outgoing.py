"""Files that are made to be downloaded once."""

import re
import secrets
import shutil
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from meshcue.contract import limits
from models3d import store

ZIP = "application/zip"
_FOLDER = "outgoing"
# Their signed addresses have expired by then.
_KEPT_SECONDS = 30 * 60
_STEM_BYTES = 200


@dataclass(frozen=True)
class Outgoing:
    key: str
    name: str
    media_type: str
    bytes: int


def file_stem(*words: str) -> str:
    """A name that every file system takes."""
    return re.sub(r"[^\w.+]+", "-", "-".join(words)).strip("-.").encode()[:_STEM_BYTES].decode(errors="ignore")


def make(name: str, media_type: str, write: Callable[[BinaryIO], object]) -> Outgoing:
    _drop_expired()
    key = f"{_FOLDER}/{secrets.token_hex(16)}"
    with store.writing(key) as file:
        write(file)
        size = file.tell()
    return Outgoing(key, name, media_type, size)


def new_zip(file: BinaryIO) -> zipfile.ZipFile:
    # On model files, higher levels take several times as long and save a few per cent.
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def add_stored(archive: zipfile.ZipFile, name: str, key: str) -> None:
    with store.path(key).open("rb") as source, archive.open(name, "w") as member:
        shutil.copyfileobj(source, member, limits.MIB)


def _drop_expired() -> None:
    for stored in store.listing(_FOLDER):
        if stored.modified < time.time() - _KEPT_SECONDS:
            # Windows keeps a file that is being read.
            with suppress(OSError):
                store.delete(stored.key)
