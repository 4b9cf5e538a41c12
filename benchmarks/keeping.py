"""Backing up, restoring, examining and collecting a large team: `python -m benchmarks.keeping [PROJECTS]`."""

import hashlib
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import seeding
from tests import services
from tests.servers import Folder

_FILE_MIB = 256


def measure(label: str, folder: Folder, *words: object) -> None:
    started = time.monotonic()
    with folder.spawn(*words) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert status == 0, output
    seconds, own = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(f"{label:24}{seconds:6.1f} s{own:6.1f} s of CPU{usage.ru_maxrss / 1024:6.0f} MiB", flush=True)


def main(projects: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, services.Postgres() as postgres:
        root = Path(scratch)
        laptop, copy = Folder(root / "laptop"), Folder(root / "copy")
        team = Folder(root / "team", DATABASE_URL=postgres.new_database())
        seeding.seed(laptop.home, projects)
        piece, digest = random.Random(1).randbytes(2**20), hashlib.sha256()
        with (root / "large").open("wb") as file:
            for _ in range(_FILE_MIB):
                file.write(piece)
                digest.update(piece)
        (root / "large").replace(laptop.home / "files" / "sources" / digest.hexdigest())
        measure("backup of SQLite", laptop, "backup", root / "first.zip")
        measure("restore to SQLite", copy, "restore", root / "first.zip")
        measure("restore to Postgres", team, "restore", root / "first.zip")
        measure("backup of Postgres", team, "backup", root / "second.zip")
        measure("doctor", laptop, "doctor")
        measure("gc", laptop, "gc")
        measure("restore --replace", laptop, "restore", "--replace", root / "first.zip")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
