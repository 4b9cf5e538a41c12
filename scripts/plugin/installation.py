"""Installs this checkout into the plugin's data folder, in a process that outlives the session that began it.

Usage: python installation.py DATA_FOLDER

It uses only the standard library, and runs on the older Python that macOS calls `python3`.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parents[2]
_NOT_SOURCE = {"__pycache__", "node_modules", "benchmarks", "dist", "docs", "tests"}
_BUILT_PAGE = ROOT / "reviews" / "static" / "page"
_IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))"


class Installation:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "install.log"
        self._environment = folder / "environment"
        self._scripts = self._environment / ("Scripts" if os.name == "nt" else "bin")
        self._stamp = folder / "installed"
        self.adapter = self._scripts / "meshcue-mcp"

    @cached_property
    def _fingerprint(self) -> str:
        digest = hashlib.sha256()
        for file in _sources():
            digest.update(os.fsencode(file) + hashlib.sha256((ROOT / file).read_bytes()).digest())
        return digest.hexdigest()

    def is_current(self) -> bool:
        return self._has_python() and self._stamp.exists() and self._stamp.read_text() == self._fingerprint

    def _has_python(self) -> bool:
        """An environment only links to its Python, which an upgrade of the system can remove."""
        return bool(shutil.which("python", path=self._scripts))

    def begin(self) -> subprocess.Popen[bytes]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return subprocess.Popen(
            [sys.executable, __file__, self.folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def complete(self) -> bool:
        # Sessions take turns. SQLite has the standard library's only portable lock that ends with its process.
        with closing(sqlite3.connect(self.folder / "install.lock", timeout=24 * 3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if self.is_current():
                return True
            with self.log.open("w", encoding="utf-8") as log:
                try:
                    self._install(log)
                except OSError as error:
                    print(error, file=log)
                except subprocess.CalledProcessError:
                    pass  # the log has its own account
            return self.is_current()

    def _install(self, log: TextIO) -> None:
        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=self.folder, check=True, stdout=log, stderr=log)

        fingerprint = self._fingerprint
        self._stamp.unlink(missing_ok=True)
        if not (self._has_python() and shutil.which("pip", path=self._scripts)):
            run(_recent_python(), "-m", "venv", "--clear", self._environment)
        # Building writes beside the source, and the plugin's own folder is not ours to change.
        source = self.folder / "source"
        shutil.rmtree(source, ignore_errors=True)
        for file in _sources():
            (source / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / file, source / file)
        pins = ["--constraint", "source/requirements.lock"] if (source / "requirements.lock").exists() else []
        if sys.platform == "darwin":
            # Some locked releases have no wheel for older Macs, which get the newest that has one.
            pins = ["--prefer-binary"]
        try:
            run(self._scripts / "python", "-m", "pip", "install", "--disable-pip-version-check", *pins, "./source")
        finally:
            shutil.rmtree(source, ignore_errors=True)
        self._stamp.write_text(fingerprint)


def _sources() -> Iterator[Path]:
    for folder, folders, files in os.walk(ROOT):
        kept = (name for name in folders if name[0] != "." and name not in _NOT_SOURCE)
        folders[:] = sorted(name for name in kept if Path(folder, name) != _BUILT_PAGE)
        # Of hidden files, only npm's settings belong to the build. Others can be Claude Code's own marks.
        named = (name for name in sorted(files) if name[0] != "." or name == ".npmrc")
        yield from (Path(folder, name).relative_to(ROOT) for name in named)


def _recent_python() -> str:
    for name in (sys.executable, *(f"python3.{minor}" for minor in range(11, 16))):
        if (python := shutil.which(name)) and subprocess.run([python, "-c", _IS_RECENT]).returncode == 0:
            return python
    raise FileNotFoundError("MeshCue needs Python 3.11 or later: https://www.python.org/downloads/")


if __name__ == "__main__":
    sys.exit(not Installation(Path(sys.argv[1])).complete())
