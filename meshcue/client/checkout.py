"""Writing a version's source into a folder: never over other work, and never outside that folder."""

import os
from pathlib import Path

from meshcue.client.client import Backend
from meshcue.client.saving import portable
from meshcue.client.transport import Json
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.sources import is_inner_path

_ELSEWHERE = "Nothing was written. Choose a new or empty `folder`."


def write_source(backend: Backend, answer: Json, folder: Path) -> None:
    """`answer` is that of `source` with `links`. It gets `folder` and `next` in place of the addresses."""
    if not answer["files"]:
        cause = f"{answer['version']} has no source."
        raise MeshCueError(Code.NOT_FOUND, cause, "Publish a .scad file, or attach code with `source`.")
    folder = Path(os.path.realpath(folder))
    try:
        missing = {}
        for file in answer["files"]:
            target, content = _target(folder, file["path"]), backend.fetch(file.pop("url"))
            if not target.exists():
                missing[target] = content
            elif not target.is_file() or target.read_bytes() != content:
                raise MeshCueError(Code.CONFLICT, f"{target} exists, with other content.", _ELSEWHERE)
        for target, content in missing.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as written:
                written.write(content)
    except OSError as error:
        cause = f"{error.filename} cannot be written: {error.strerror}."
        raise MeshCueError(Code.FILE_UNREADABLE, cause, "Choose another `folder`.") from None
    values = ", and `values` as `parameters`" if "values" in answer else ""
    answer["folder"] = str(folder)
    answer["next"] = f"To branch from it, edit it there and `open` with `parent` {answer['version']}{values}."


def _target(folder: Path, path: str) -> Path:
    # The names come from the server, and a hidden one such as .git/hooks/pre-commit could be run unasked.
    if not is_inner_path(path) or any(step.startswith(".") for step in path.replace("\\", "/").split("/")):
        raise MeshCueError(Code.FORBIDDEN, f"{path} is no path for a source file.", "Read it with `path` instead.")
    if os.name == "nt" and any(portable(step) != step for step in path.split("/")):
        raise MeshCueError(Code.CONFLICT, f"Windows cannot have a file named {path}.", "Read it with `path` instead.")
    target = folder / path
    if Path(os.path.realpath(target)) != target:
        raise MeshCueError(Code.CONFLICT, f"The way to {target} leads through a link.", _ELSEWHERE)
    if blocked := next((parent for parent in target.parents if parent.is_file()), None):
        raise MeshCueError(Code.CONFLICT, f"{blocked} is a file, where a folder is needed.", _ELSEWHERE)
    return target
