"""The files that go along with a model. A downloaded model can name any path, so most of this is about refusing."""

import os
import posixpath
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from meshcue.contract import limits
from meshcue.contract.files.references import Reference, candidates, folded, follow_references


@dataclass(frozen=True)
class Sidecars:
    found: dict[str, Path]
    """By POSIX path relative to the model's folder, such as `textures/wood.png` or `../shared.bin`."""
    withheld: list[str]
    """Why a file that the model names, and that exists, is not sent. The server reports those that do not exist."""


def find_sidecars(model: Path, workspace: Path, watched: set[Path] | None = None) -> Sidecars:
    """`watched` gets the files, and the places at which missing ones may appear."""
    search = _Search(model.absolute().parent.resolve(), workspace.resolve())
    found = follow_references(model, model.name, search.locate)
    if watched is not None:
        watched.update(found.values(), search.tried)
    if len(found) > limits.SIDECARS:
        found.popitem()
        search.withheld.append(f"The model names more than {limits.SIDECARS:,} files; the rest are not sent.")
    return Sidecars(found, list(dict.fromkeys(search.withheld)))


class _Search:
    def __init__(self, folder: Path, workspace: Path) -> None:
        self.folder = folder
        self.roots = [root for root in (folder, workspace) if not holds_everything(root)]
        self.withheld: list[str] = []
        self.tried: list[Path] = []
        self._listing = cache(_listing)

    def locate(self, reference: Reference, folder: str) -> tuple[str, Path] | None:
        keys = candidates(reference.name, folder)
        places = [(key, Path(os.path.normpath(self.folder / key))) for key in keys]
        if keys and Path(reference.name).is_absolute():
            # The server has no absolute paths: it looks for such a file under the first of its keys.
            places.insert(0, (keys[0], Path(os.path.normpath(reference.name))))
        objections = []
        for key, place in places:
            if self._inside(place):
                self.tried.append(place)
            try:
                path = self._on_disk(place)
                if path is None:
                    continue
                objection = self._objection(reference, path)
            except (OSError, ValueError, RuntimeError):
                continue
            if objection is None:
                return key, path.resolve()
            objections.append(objection)
        if objections:
            self.withheld.append(f"{posixpath.join(folder, reference.name)!r} is not sent: {objections[0]}.")
        return None

    def _on_disk(self, path: Path) -> Path | None:
        """`path`, or the one that differs from it only as Windows and macOS allow."""
        # Windows would sign in to a network share that a model names, just to say whether the file exists.
        if path.drive.startswith("\\\\") and not self._inside(path):
            return None
        if path.exists():
            return path
        if not self._inside(path):
            return None
        parent = self._on_disk(path.parent)
        return self._listing(parent).get(folded(path.name)) if parent else None

    def _inside(self, path: Path) -> list[Path]:
        """`path` relative to each folder that it may be sent from."""
        # A model that lies in the home folder itself gets the files beside it, and none from the folders below.
        beside = [Path(path.name)] if path.parent == self.folder else []
        return beside + [path.relative_to(root) for root in self.roots if path.is_relative_to(root)]

    def _objection(self, reference: Reference, path: Path) -> str | None:
        target = path.resolve(strict=True)
        if not self._inside(target):
            outside = "it is a link that leads out of" if self._inside(path) else "it is outside"
            return f"{outside} the model's folder and the workspace (the home folder and / are never a workspace)"
        for routes in filter(None, (self._inside(path), self._inside(target))):
            if all(any(step.startswith(".") for step in route.parts) for route in routes):
                return "it is a hidden file, or in a hidden folder"
        if not (reference.accepts(path.name) and reference.accepts(target.name)):
            return f"a file named there should end in {', '.join(reference.suffixes)}"
        if not target.is_file():
            return "it is not an ordinary file"
        if not os.access(target, os.R_OK):
            return "it cannot be read"
        if target.stat().st_size > limits.FILE_BYTES:
            return f"it is larger than {limits.FILE_BYTES // limits.GIB} GiB"
        return None


def holds_everything(folder: Path) -> bool:
    return folder == folder.parent or Path.home().resolve().is_relative_to(folder)


def _listing(folder: Path) -> dict[str, Path]:
    return {folded(path.name): path for path in sorted(folder.iterdir())}
