"""From paths on the client's machine to upload ids."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from meshcue.client.client import Report
from meshcue.client.session import Session
from meshcue.client.sidecars import find_sidecars
from meshcue.client.transport import Json
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.uploads import UPLOADS_PATH, file_too_large
from meshcue.contract.notices import Notice


@dataclass(frozen=True)
class Uploaded:
    files: list[str]
    sidecars: list[str]
    sidecar_names: list[str]
    withheld: list[str]
    """Why files that a model names were not sent."""

    def add_to(self, answer: Json) -> None:
        if self.sidecar_names:
            answer["sidecars"] = self.sidecar_names
        for reason in self.withheld:
            answer.setdefault("notices", []).append(Notice(code="SIDECAR_WITHHELD", message=reason).wire())


def upload_models(session: Session, paths: Sequence[str], report: Report) -> Uploaded:
    # Not resolved: a link's own name and folder are the ones that the model's references start from.
    models = [Path(os.path.abspath(typed_path(path))) for path in paths]  # noqa: PTH100
    try:
        for model in models:
            _check(model)
        sidecars: dict[Path, Path] = {}
        withheld = []
        for model in models:
            beside = find_sidecars(model, session.config.workspace)
            sidecars |= {Path(os.path.normpath(model.parent / name)): path for name, path in beside.found.items()}
            withheld += beside.withheld
        names = _names([*models, *sidecars])
        file_ids = [_upload(session, model, names[model], report) for model in models]
        sidecar_ids = [_upload(session, path, names[place], report) for place, path in sidecars.items()]
    except OSError as error:
        remedy = f"Check the path. A relative one starts from {Path.cwd()}."
        raise MeshCueError(Code.FILE_UNREADABLE, f"{error.filename}: {error.strerror}.", remedy) from None
    return Uploaded(file_ids, sidecar_ids, [names[place] for place in sidecars], withheld)


def typed_path(text: str) -> Path:
    """Also as people paste one: in quotes, or as a file URL. A file that has that very name comes first."""
    if os.path.lexists(text):
        return Path(text)
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    if text.startswith("file:///"):
        from urllib.request import url2pathname

        return Path(url2pathname(text.removeprefix("file://")))
    return Path(os.path.expanduser(text))  # noqa: PTH111  # Path's own method raises where there is no such user


def _check(path: Path) -> None:
    if path.stat().st_size > limits.FILE_BYTES:
        raise file_too_large(path.name)
    if not path.is_file():
        raise MeshCueError(Code.FILE_UNREADABLE, f"{path} is not a file.", "Name the model file, not its folder.")


def _names(places: Sequence[Path]) -> dict[Path, str]:
    """Relative to the folder that holds them all on their drive, so that references between them still lead right."""
    roots = {
        anchor: os.path.commonpath([place.parent for place in places if place.anchor == anchor])
        for anchor in {place.anchor for place in places}
    }
    return {
        place: os.fsencode(place.relative_to(roots[place.anchor]).as_posix()).decode(errors="replace")
        for place in places
    }


def _upload(session: Session, path: Path, name: str, report: Report) -> str:
    _check(path)
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        size = file.tell()
        route = f"{UPLOADS_PATH}?{urlencode({'name': name, 'sha256': sha256})}"

        def chunks() -> Iterator[bytes]:
            file.seek(0)
            for sent in range(0, size, limits.MIB):
                report(f"Uploading {name} ({sent * 100 // size}%)")
                wanted = min(limits.MIB, size - sent)
                # A file that shrank meanwhile is padded, and the server then refuses it by its hash.
                yield file.read(wanted).ljust(wanted, b"\0")

        try:
            _, answer = session.request("POST", route if size else route.partition("&")[0], {})
        except MeshCueError as error:
            if error.code != Code.NOT_FOUND:
                raise
            headers = {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
            _, answer = session.request("POST", route, headers, chunks)
    return str(answer["upload"]["id"])
