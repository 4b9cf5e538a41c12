"""Whether a lasting file is still what was stored. Its key is its hash, or else it is a ZIP with checksums inside."""

import hashlib
import shutil
import tempfile
import zipfile
from contextlib import closing
from typing import IO, Literal

from meshcue.contract import limits
from meshcue.home import Home
from models3d import store

Fault = Literal["missing", "damaged"]


def fault_of(key: str) -> Fault | None:
    try:
        with closing(store.open_stored(key)) as stream:
            return None if holds(key, stream) else "damaged"
    except FileNotFoundError:
        return "missing"
    except OSError:
        return "damaged"


def is_sound(key: str) -> bool:
    return fault_of(key) is None


def holds(key: str, stream: IO[bytes]) -> bool:
    """Whether these are the right bytes for `key`."""
    if not key.endswith(".npz"):
        return key.endswith(f"/{sha256_of(stream)}")
    if stream.seekable():
        return _is_whole_zip(stream)
    Home.find().scratch.mkdir(exist_ok=True)
    with tempfile.TemporaryFile(dir=Home.find().scratch) as copy:
        shutil.copyfileobj(stream, copy, limits.MIB)
        return _is_whole_zip(copy)


def sha256_of(stream: IO[bytes], copy: IO[bytes] | None = None) -> str:
    digest = hashlib.sha256()
    while chunk := stream.read(limits.MIB):
        digest.update(chunk)
        if copy:
            copy.write(chunk)
    return digest.hexdigest()


def _is_whole_zip(file: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as arrays:
            return "manifest.npy" in arrays.namelist() and arrays.testzip() is None
    # Damage to its headers can come out as nearly any error.
    except Exception:
        return False
