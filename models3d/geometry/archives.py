"""ZIP, gzip and tar files as lists of members that can be copied out within a budget."""

import gzip
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.refusals import malformed

GZIP_MAGIC = b"\x1f\x8b\x08"

_MOST_MEMBERS = 100_000
_COPY_BYTES = 1 << 20
_GZIP_SUFFIXES = {".gz": "", ".stpz": ".stp", ".tgz": ".tar"}
_SMALLER = "Publish fewer or smaller models at a time."
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    """As the archive declares it. Its libraries never read past that."""
    open: Callable[[], IO[bytes] | None]


class Unpacker:
    """Copies members into `scratch` under generated names, counting every byte of one publish against the limits."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._spent = 0

    @contextmanager
    def members(self, path: Path, name: str) -> Iterator[list[Member] | tuple[str, Path]]:
        """An archive's files; or, for a gzip of one file, that file's name and place."""
        with path.open("rb") as file:
            is_gzip = file.read(3) == GZIP_MAGIC
        try:
            if not is_gzip:
                with zipfile.ZipFile(path) as archive:
                    yield self._checked(_zip_members(archive, path.stat().st_size))
                return
            inflated = self._inflate(path)
            with inflated.open("rb") as file:
                is_tar = file.read(262)[257:] == b"ustar"
            if not is_tar:
                yield _name_inside_gzip(name), inflated
                return
            with tarfile.open(inflated, "r:") as tar:
                entries = (entry for entry in tar if entry.isfile())
                yield self._checked(
                    Member(entry.name, entry.size, partial(tar.extractfile, entry)) for entry in entries
                )
        except (*_DAMAGE, NotImplementedError) as error:
            raise malformed("The archive is cut off or damaged.", "Download or pack it again.") from error

    def extract(self, member: Member) -> Path:
        stream = member.open()
        assert stream, "only ordinary files are members"
        with stream:
            return self._store(stream.read)

    def _checked(self, listed: Iterator[Member]) -> list[Member]:
        members = list(islice(listed, _MOST_MEMBERS + 1))
        if len(members) > _MOST_MEMBERS:
            raise MeshCueError(Code.MODEL_LIMIT, f"The archive holds more than {_MOST_MEMBERS:,} files.", _SMALLER)
        sizes = [member.size for member in members]
        _check_sizes(max(sizes, default=0), self._spent + sum(sizes))
        return members

    def _inflate(self, path: Path) -> Path:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - 4, 0))
            declared = int.from_bytes(file.read(4), "little")
        # The last four bytes are the size only if the file is whole, so a large one is confirmed without writing.
        if declared > limits.FILE_BYTES or self._spent + declared > limits.UNPACKED_BYTES:
            with gzip.open(path) as stream:
                for _ in self._chunks(stream.read):
                    pass
        with gzip.open(path) as stream:
            return self._store(stream.read)

    def _store(self, read: Callable[[int], bytes]) -> Path:
        self._scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as file:
            file.writelines(self._chunks(read))
            self._spent += file.tell()
        return Path(file.name)

    def _chunks(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        size = 0
        while chunk := read(_COPY_BYTES):
            size += len(chunk)
            _check_sizes(size, self._spent + size)
            yield chunk


def _check_sizes(largest: int, total: int) -> None:
    if largest > limits.FILE_BYTES:
        cause = f"The archive holds a file of more than {limits.FILE_BYTES // limits.GIB} GiB."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Decimate the model, or export it in a binary format.")
    if total > limits.UNPACKED_BYTES:
        raise MeshCueError(
            Code.MODEL_LIMIT, f"It unpacks to more than {limits.UNPACKED_BYTES // limits.GIB} GiB.", _SMALLER
        )


def _zip_members(archive: zipfile.ZipFile, archive_bytes: int) -> Iterator[Member]:
    for entry in archive.infolist():
        name = entry.filename
        if not 0 <= entry.header_offset < archive_bytes:
            raise zipfile.BadZipFile(name)
        # macOS writes UTF-8 names without the flag that says so.
        if not entry.flag_bits & 0x800:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            yield Member(name, entry.file_size, partial(_open_zip_member, archive, entry))


def _open_zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise malformed("The archive is encrypted.", "Unpack it with its password, then publish the model in it.")
    # zipfile inflates bzip2 and LZMA without a bound, so a few bytes of them could fill the memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        cause = "The archive is compressed with a method other than Deflate."
        raise malformed(cause, "Unpack it, then publish the model in it.")
    return archive.open(entry)


def _name_inside_gzip(name: str) -> str:
    path = PurePosixPath(name)
    suffix = _GZIP_SUFFIXES.get(path.suffix.lower())
    return name if suffix is None else str(path.with_name(path.stem + suffix))
