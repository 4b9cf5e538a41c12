"""Finding OpenSCAD, and what that build of it can do."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from meshcue.contract.errors import Code, MeshCueError

_NAMES = ("openscad-nightly", "openscad", "org.openscad.OpenSCAD")
_PLACES = (
    ("/Applications", "OpenSCAD*.app/Contents/MacOS/OpenSCAD"),
    ("~/Applications", "OpenSCAD*.app/Contents/MacOS/OpenSCAD"),
    ("~/Applications", "OpenSCAD*.AppImage"),
    ("$ProgramFiles", "OpenSCAD*/openscad.com"),
    ("$LOCALAPPDATA/Programs", "OpenSCAD*/openscad.com"),
    # Desktop apps start MCP servers with a short PATH.
    *((folder, "openscad") for folder in ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/snap/bin")),
)
_INSTALL = (
    "Install it: `sudo apt-get install openscad`, `brew install --cask openscad`, `winget install OpenSCAD.OpenSCAD` "
    "or https://openscad.org/downloads.html. If it is installed, set MESHCUE_OPENSCAD to the program's path."
)
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Program:
    path: str
    name: str
    """With its release."""
    flags: tuple[str, ...]
    keeps_colours: bool
    """Its 3MF has colours and separate objects. That of 2021.01 has neither, and rounds more than binary STL."""


def find_program() -> Program:
    if setting := os.environ.get("MESHCUE_OPENSCAD", "").strip().strip('"'):
        given = Path(setting).expanduser()
        if path := shutil.which(str(given / "Contents/MacOS/OpenSCAD" if given.suffix == ".app" else given)):
            return _probe(str(Path(path).absolute()))
        raise MeshCueError(Code.COMPILER_MISSING, f"MESHCUE_OPENSCAD is {setting}, which is no program.", _INSTALL)
    installed = (
        str(path)
        for folder, pattern in _PLACES
        for path in sorted(Path(os.path.expandvars(folder)).expanduser().glob(pattern))
        if path.is_absolute()
    )
    if path := next(filter(None, map(shutil.which, _NAMES)), None) or next(installed, None):
        return _probe(path)
    raise MeshCueError(Code.COMPILER_MISSING, "A .scad file needs OpenSCAD, which was not found.", _INSTALL)


def library_folders() -> list[Path]:
    """Where OpenSCAD looks for an included file that is not beside the code, but for the libraries that it ships."""
    listed = [Path(folder) for folder in os.environ.get("OPENSCADPATH", "").split(os.pathsep) if folder]
    own = [Path.home() / folder / "OpenSCAD/libraries" for folder in (".local/share", "Documents")]
    return [folder.resolve() for folder in (*listed, *own)]


@cache
def _probe(path: str) -> Program:
    release = re.search(r"version (\d{4}\S*)", _ask(path, "--version"))
    if not release or release[1] < "2021":
        found = f"OpenSCAD {release[1]}" if release else "no OpenSCAD that starts"
        raise MeshCueError(Code.COMPILER_MISSING, f"{path} is {found}; 2021.01 or later is needed.", _INSTALL)
    usage = _ask(path, "--help")
    has_backend = "--backend" in usage
    listed = re.search(r"--enable\b(.*?)^\s*-", usage, re.DOTALL | re.MULTILINE)
    features = set(re.findall(r"[\w-]+", listed[1])) if listed else set()
    # Before --backend, Manifold was a feature to enable. The last one's spelling is OpenSCAD's.
    wanted = ("lazy-union", "predictible-output") if has_backend else ("manifold",)
    flags = ["--backend=Manifold"] * has_backend + [f"--enable={name}" for name in wanted if name in features]
    return Program(path, f"OpenSCAD {release[1]}", tuple(flags), has_backend)


def _ask(path: str, flag: str) -> str:
    try:
        said = subprocess.run(
            [path, flag], stdin=subprocess.DEVNULL, capture_output=True, timeout=_PROBE_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MeshCueError(Code.COMPILER_MISSING, f"{path} does not start: {error}.", _INSTALL) from None
    return (said.stdout + said.stderr).decode(errors="replace")
