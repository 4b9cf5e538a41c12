"""Keeps a data folder of this release, for every later one to open: `python -m tests.keeping.keep_folder`."""

import json
import tempfile
import zipfile
from pathlib import Path

from meshcue import __version__
from tests.keeping import story
from tests.servers import Server

KEPT = Path(__file__).with_name("kept")
# Secrets and caches are made again by whoever opens it.
_PARTS = ("meshcue.sqlite3", "release", "files/.installation", "files/[als]*/*")


def keep(folder):
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(scratch, DATABASE_URL="", REDIS_URL="").start()
        try:
            tokens = story.tell(server)
            expected = {"tokens": tokens, "answers": story.ask(server, tokens)}
        finally:
            server.stop()
        server.sql("VACUUM")
        server.sql("PRAGMA wal_checkpoint(TRUNCATE)")
        with zipfile.ZipFile(folder / f"{__version__}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(path for pattern in _PARTS for path in server.home.glob(pattern)):
                archive.write(path, f"home/{path.relative_to(server.home).as_posix()}")
            archive.writestr("expected.json", json.dumps(expected, ensure_ascii=False, indent=1))
    return Path(archive.filename)


if __name__ == "__main__":
    print(keep(KEPT))
