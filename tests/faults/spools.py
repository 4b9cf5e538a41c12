"""The files in which a server holds request bodies. They have no names, so psutil does not list them."""

from contextlib import suppress
from pathlib import Path


def spools_of(server):
    found = []
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            found.append(descriptor.readlink())
    return [path for path in found if path.parent == (server.home / "scratch").resolve()]
