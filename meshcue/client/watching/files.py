"""Noticing saves. The system's notices only wake us; what counts is whether a file differs from when it was read."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

Stamp = tuple[int, int, int, int] | None
_STEP_MILLISECONDS = 10


def stamp(path: Path) -> Stamp:
    """A save by rename shows in the inode, and one that keeps the old date in the change time. None: no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


class Files:
    def __init__(self, wake: threading.Event) -> None:
        self.stamps: dict[Path, Stamp] = {}
        self._wake = wake
        self._folders: set[Path] = set()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def changed(self) -> set[Path]:
        return {path for path, before in self.stamps.items() if stamp(path) != before}

    def accept(self, paths: Iterable[Path]) -> None:
        self.stamps |= {path: stamp(path) for path in paths}

    def settle(self, seconds: float) -> None:
        """Waits until nothing has been written for that long."""
        while True:
            self.accept(self.stamps)
            time.sleep(seconds)
            if not self.changed():
                return

    def follow(self, paths: set[Path], read_since: int) -> None:
        """Only `paths` from now on. One that is new here counts as changed if that happened after `read_since`."""
        now = time.time_ns()
        first_seen = {path: stamp(path) for path in paths - self.stamps.keys()}
        self.stamps = {path: before for path, before in self.stamps.items() if path in paths} | {
            path: None if found and read_since < max(found[:2]) <= now else found for path, found in first_seen.items()
        }
        # Folders, because a save by rename replaces the file, and a missing file cannot be watched.
        places = {place for path in paths for place in (path, Path(os.path.realpath(path)))}
        folders = {next(filter(os.path.isdir, place.parents), place) for place in places}
        if folders != self._folders:
            self._stop.set()
            self._folders, self._stop = folders, threading.Event()
            self._thread = threading.Thread(target=self._listen, args=(folders, self._stop), daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _listen(self, folders: set[Path], stop: threading.Event) -> None:
        # Where the system gives no notices, the regular look finds the change.
        with suppress(OSError, RuntimeError):
            for _ in watchfiles.watch(
                *folders, watch_filter=None, recursive=False, step=_STEP_MILLISECONDS, debounce=50, stop_event=stop
            ):
                self._wake.set()
