"""Writing an answer's files to the client's disk."""

import re
from itertools import count
from pathlib import Path

from meshcue.client.client import Backend
from meshcue.client.transport import Json
from meshcue.contract.errors import Code, MeshCueError

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def portable(name: str) -> str:
    """A file's name that every system takes. On Windows, `a:b` is a hidden stream of `a`, and `nul.stl` is no file."""
    cleaned = re.sub(r'[<>:"|?*\x00-\x1f]', "_", name).rstrip(". ")
    return f"_{cleaned}" if _DEVICE.match(cleaned) else cleaned


def save(backend: Backend, download: Json, target: Path) -> None:
    """Into the file `target`, or under a free name if that is a folder. `download` gets `path` in place of `url`."""
    content = backend.fetch(download.pop("url"))
    download["path"] = str(write(content, download.pop("name"), target))


def write(content: bytes, name: str, target: Path) -> Path:
    try:
        if not target.is_dir():
            target.write_bytes(content)
            return target.absolute()
        # The name comes from the server, so its folders are dropped.
        wanted = Path(portable(re.split(r"[/\\]", name)[-1].lstrip(".")) or "download")
        names = (wanted.name if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}" for number in count(1))
        free = next(path for name in names if not (path := target / name).exists())
        with free.open("xb") as file:
            file.write(content)
        return free.absolute()
    except OSError as error:
        cause = f"{error.filename} cannot be written: {error.strerror}."
        raise MeshCueError(Code.FILE_UNREADABLE, cause, "Choose another --output.") from None
