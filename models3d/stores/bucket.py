"""Files in an S3-compatible bucket, read through a cache on this machine. A key's bytes never change."""

import io
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from meshcue.contract.errors import Code, MeshCueError
from models3d.stores import kinds
from models3d.stores.folder import FRESH_SECONDS, Folder, Stored, surplus, sync

# Whoever was given a path may not have opened it yet.
_IN_USE_SECONDS = 600
_TRIM_SECONDS = 60
_TOUCH_SECONDS = FRESH_SECONDS
# Longer than the requests of one removal can take, so an older notice is a dead process's.
_REMOVAL_SECONDS = 300


@dataclass(frozen=True)
class Address:
    endpoint: str
    bucket: str
    access_key: str
    secret_key: str
    region: str
    prefix: str
    """Empty, or ending in a slash."""


def _notice(key: str) -> str:
    return f".removing/{key}"


class _Download(io.RawIOBase):
    """The library's time-out in the middle of a file is an OSError, which a reader would take for damage."""

    def __init__(self, body: IO[bytes], reaching: Callable[[], AbstractContextManager[None]]) -> None:
        self._body, self._reaching = body, reaching

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._reaching():
            data = self._body.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._body.close()
        super().close()


class Bucket:
    # A listing costs a request for every thousand files.
    prune_seconds = 60

    def __init__(self, address: Address, cache: Folder, cache_bytes: int) -> None:
        self.root, self.scratch = cache.root, cache.scratch
        self._address = address
        self._cache = cache
        self._cache_bytes = cache_bytes
        self._added = 0
        self._trimmed = 0.0

    def __str__(self) -> str:
        return f"the bucket {self._address.bucket}/{self._address.prefix}".rstrip("/")

    @cached_property
    def _storage(self) -> Any:
        # On first use: it takes half a second to load, and a worker may find all that it needs in the cache.
        from models3d.stores.s3 import storage_at

        return storage_at(self._address)

    def path(self, key: str) -> Path:
        if not self._cache.touch(key):
            self.scratch.mkdir(exist_ok=True)
            partial = self.scratch / secrets.token_hex(16)
            try:
                with suppress(FileNotFoundError):
                    with self._reaching(), partial.open("xb") as file:
                        self._object(key).download_fileobj(file)
                        sync(file)
                    self._remember(partial, key)
            finally:
                partial.unlink(missing_ok=True)
        return self._cache.path(key)

    def open(self, key: str) -> IO[bytes]:
        with self._reaching():
            return io.BufferedReader(_Download(self._object(key).get()["Body"], self._reaching))

    def find(self, key: str) -> Stored | None:
        with suppress(FileNotFoundError), self._reaching():
            found = self._object(key)
            return Stored(key, found.content_length, found.last_modified.timestamp())
        return None

    def touch(self, key: str) -> bool:
        found = self.find(key)
        if found and time.time() - found.modified > _TOUCH_SECONDS:
            # Copying an object onto itself is the only way to renew its time.
            with suppress(FileNotFoundError), self._reaching():
                itself = self._object(key)
                itself.copy_from(
                    CopySource={"Bucket": itself.bucket_name, "Key": itself.key}, MetadataDirective="REPLACE"
                )
            return self._outlasts_removal(key)
        return bool(found)

    def keep(self, finished: Path, key: str) -> None:
        self._save(finished, key)
        # Whoever misses a cached file makes it again.
        if kinds.is_lasting(key) and not self._outlasts_removal(key):
            self._save(finished, key)
        self._remember(finished, key)

    def delete_unused(self, key: str, since: float) -> bool:
        """A bucket has no locks. This posts a notice and then looks; a writer writes and then looks for a notice."""
        with self._reaching():
            self._object(_notice(key)).put(Body=b"")
        try:
            if (found := self.find(key)) and found.modified >= since:
                return False
            self.delete(key)
        finally:
            self.delete(_notice(key))
        return True

    def _outlasts_removal(self, key: str) -> bool:
        """For a file that was just renewed. A removal that begins after this sees its new time."""
        while (notice := self.find(_notice(key))) and time.time() - notice.modified < _REMOVAL_SECONDS:
            time.sleep(0.05)
        return self.find(key) is not None

    def _save(self, finished: Path, key: str) -> None:
        with self._reaching(), finished.open("rb") as file:
            self._storage.save(key, file)

    def delete(self, key: str) -> None:
        with self._reaching():
            self._storage.delete(key)
        self._cache.delete(key)

    def listing(self, folder: str) -> Iterator[Stored]:
        prefix = self._address.prefix
        with self._reaching():
            for found in self._storage.bucket.objects.filter(Prefix=prefix + (folder and f"{folder}/")):
                if not (key := found.key.removeprefix(prefix)).startswith(".") and not key.endswith("/"):
                    yield Stored(key, found.size, found.last_modified.timestamp())

    def _object(self, key: str) -> Any:
        return self._storage.bucket.Object(self._address.prefix + key)

    def _remember(self, file: Path, key: str) -> None:
        self._added += file.stat().st_size
        self._cache.keep(file, key)
        now = time.time()
        if self._added > self._cache_bytes // 16 or now - self._trimmed > _TRIM_SECONDS:
            self._added, self._trimmed = 0, now
            for old in surplus(self._cache.listing(""), self._cache_bytes):
                if now - old.modified > _IN_USE_SECONDS:
                    self._cache.delete(old.key)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            code = error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
            if code in ("404", "NoSuchKey"):
                raise FileNotFoundError(str(error)) from None
            logging.getLogger(__name__).error("The file store failed: %s", error)
            remedy = "Call again. If it goes on, check the MESHCUE_S3_ settings and that the bucket exists."
            raise MeshCueError(Code.SERVER_UNAVAILABLE, f"The file store cannot be used ({code}).", remedy) from None
