"""Writing an answer's files to the client's disk."""

from itertools import count
from pathlib import Path, PureWindowsPath

from meshcue.client.client import Backend
from meshcue.client.transport import Json
from meshcue.contract.errors import Code, MeshCueError


def save(backend: Backend, download: Json, target: Path) -> None:
    """Into the file `target`, or under a free name if that is a folder. `download` gets `path` in place of `url`."""
    content = backend.fetch(download.pop("url"))
    download["path"] = str(write(content, download.pop("name"), target))


def write(content: bytes, name: str, target: Path) -> Path:
    try:
        if not target.is_dir():
            target.write_bytes(content)
            return target.absolute()
        # The name comes from the server. This class takes both separators as folders, and those are dropped.
        wanted = PureWindowsPath(PureWindowsPath(name).name.lstrip(".") or "download")
        names = (wanted.name if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}" for number in count(1))
        free = next(path for name in names if not (path := target / name).exists())
        with free.open("xb") as file:
            file.write(content)
        return free.absolute()
    except OSError as error:
        cause = f"{error.filename} cannot be written: {error.strerror}."
        raise MeshCueError(Code.FILE_UNREADABLE, cause, "Choose another --output.") from None
