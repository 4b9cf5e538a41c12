"""Writing an answer's files to the client's disk."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError

_IN_MEMORY_BYTES = 16 * limits.MIB
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def portable(name: str) -> str:
    """A file's name that every system takes. On Windows, `a:b` is a hidden stream of `a`, and `nul.stl` is no file."""
    cleaned = re.sub(r'[<>:"|?*\x00-\x1f]', "_", name).rstrip(". ")
    return f"_{cleaned}" if _DEVICE.match(cleaned) else cleaned


def save(session: Session, download: Json, target: Path) -> None:
    """Into the file `target`, or under a free name if that is a folder. `download` gets `path` in place of `url`."""
    from tempfile import SpooledTemporaryFile

    # Whole before `target` is touched, so that a download which fails leaves no cut-off model.
    with _naming_failure(), SpooledTemporaryFile(_IN_MEMORY_BYTES) as content:
        session.download(download.pop("url"), content)
        content.seek(0)
        download["path"] = str(write(content, download.pop("name"), target))


def write(content: IO[bytes], name: str, target: Path) -> Path:
    with _naming_failure():
        path, mode = (_free_path(target, name), "xb") if target.is_dir() else (target, "wb")
        with path.open(mode) as file:
            shutil.copyfileobj(content, file)
    return path.absolute()


def _free_path(folder: Path, name: str) -> Path:
    # The name comes from the server, so its folders are dropped.
    wanted = Path(portable(re.split(r"[/\\]", name)[-1].lstrip(".")) or "download")
    names = (wanted.name if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}" for number in count(1))
    return next(path for name in names if not (path := folder / name).exists())


@contextmanager
def _naming_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename or 'The file'} cannot be written: {error.strerror}."
        raise MeshCueError(Code.FILE_UNREADABLE, cause, "Choose another --output.") from None
