"""A computer with Python and git, no Node, and nothing of this checkout. These tests run only when they are named."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.conftest import chromium  # noqa: F401
from tests.servers import BIN

ROOT = Path(__file__).parents[2]


class Computer:
    def __init__(self, folder):
        self.folder = folder
        self.python = Path(sys.executable).resolve()
        (folder / "bin").mkdir()
        system = {program.name: program for place in os.defpath.split(os.pathsep) for program in Path(place).iterdir()}
        for name, program in (system | {"git": shutil.which("git")}).items():
            if not name.startswith(("node", "npm", "npx", "corepack", "meshcue")):
                (folder / "bin" / name).symlink_to(program)
        ours = ("MESHCUE_", "PYTHON", "VIRTUAL_ENV", "GIT_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"PATH": str(folder / "bin"), "BROWSER": "true", "UV_CACHE_DIR": str(folder / "uv-cache")}

    def run(self, *command, cwd=None, **env):
        finished = subprocess.run(command, env=self.env | env, cwd=cwd or self.folder, stdout=subprocess.PIPE)
        assert finished.returncode == 0, finished.stdout.decode(errors="replace")[-4000:]
        return finished.stdout

    def program(self, *start, home, cwd):
        """Calls a `meshcue` whose command begins with `start`."""
        return lambda *words: json.loads(self.run(*start, *words, cwd=cwd, MESHCUE_HOME=str(home)))


@pytest.fixture(scope="package")
def computer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("computer")
    yield Computer(folder)
    shutil.rmtree(folder)  # over 2 GB, and pytest would keep it


@pytest.fixture(scope="package")
def repository(computer):
    """The checkout as it is now, committed."""
    folder = computer.folder / "repository"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".venv", ".git", "node_modules", ".*_cache"))
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for words in (("init", "--quiet"), ("add", "."), (*author, "commit", "--message", "All"), ("clean", "-dfx")):
        computer.run("git", *words, cwd=folder)
    return folder


@pytest.fixture(scope="package")
def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="package")
def wheel(computer, repository):
    """Built from the source distribution, as a release would be."""
    computer.run(BIN / "uv", "build", "--quiet", "--python", computer.python, "--out-dir", "dist", repository)
    return next((computer.folder / "dist").glob("*.whl"))


@pytest.fixture(scope="package")
def environment(computer):
    """The `bin` of a virtual environment. Its tests share it, so that pip installs the dependencies once."""
    computer.run(computer.python, "-m", "venv", "environment")
    return computer.folder / "environment" / "bin"
