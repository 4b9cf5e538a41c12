"""From paths on the client's machine to upload ids."""

import hashlib
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from meshcue.client.building import Built, Recipe, build
from meshcue.client.client import Report
from meshcue.client.session import Session
from meshcue.client.sidecars import find_sidecars
from meshcue.client.transport import Json
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.uploads import UPLOADS_PATH, file_too_large
from meshcue.contract.notices import Notice

Known = dict[tuple[str, str], str]
"""Upload ids by name and hash."""


@dataclass(frozen=True)
class Uploaded:
    fields: Json
    """For `open`. Other operations take only `file` and `sidecars`."""
    sidecar_names: list[str]
    withheld: list[str]
    """Why files that a model names were not sent."""
    built: Built

    def add_to(self, answer: Json) -> None:
        if self.sidecar_names:
            answer["sidecars"] = self.sidecar_names
        withheld = [Notice(code="SIDECAR_WITHHELD", message=reason) for reason in self.withheld]
        for notice in (*withheld, *self.built.notices):
            answer.setdefault("notices", []).append(notice.wire())
        if self.built.build and self.built.build.diagnostics:
            answer["diagnostics"] = [entry.wire() for entry in self.built.build.diagnostics]


def recipe_from(fields: Json) -> Recipe:
    """Takes the fields that only a client knows out of `fields`."""
    return Recipe(
        models=[absolute_path(path) for path in fields.pop("file", [])],
        attached=[absolute_path(path) for path in fields.pop("source", [])],
        parameters=fields.pop("parameters", None) or {},
        typed=fields.pop("parameter", None) or [],
        parameter_set=fields.pop("parameter_set", None),
    )


def build_and_upload(
    session: Session,
    recipe: Recipe,
    tick: Report,
    *,
    with_source: bool,
    watched: set[Path] | None = None,
    known: Known | None = None,
) -> Uploaded:
    """`watched` gets each path at which a change would matter, also when this fails."""
    watched, known = set() if watched is None else watched, {} if known is None else known
    watched.update(recipe.models)
    with _naming_unreadable_files(), TemporaryDirectory(prefix="meshcue-", ignore_cleanup_errors=True) as scratch:
        for model in recipe.models:
            _check(model)
        built = build(recipe, session.config.workspace, Path(scratch), tick, watched)
        # A compiled model goes by its code's name.
        made = {model.with_suffix(path.suffix): path for model, path in built.compiled.items()}
        models = [
            (model.with_suffix(path.suffix), path) if (path := built.compiled.get(model)) else (model, model)
            for model in recipe.models
        ]
        sidecars: dict[Path, Path] = {}
        withheld = []
        for model in (model for model in recipe.models if model not in built.compiled):
            beside = find_sidecars(model, session.config.workspace, watched)
            sidecars |= {Path(os.path.normpath(model.parent / name)): path for name, path in beside.found.items()}
            withheld += beside.withheld
        names = _names([*(place for place, _ in models), *sidecars])
        fields: Json = {
            "file": [_upload(session, path, names[place], tick, known) for place, path in models],
            "sidecars": [_upload(session, path, names[place], tick, known) for place, path in sidecars.items()],
        }
        if with_source and built.source:
            fields["source"] = [_upload(session, content, name, tick, known) for name, content in built.source.items()]
    if built.build:
        fields["build"] = built.build.wire() | {"models": [names[place] for place in made]}
    return Uploaded(fields, [names[place] for place in sidecars], withheld, built)


def upload_as_it_is(session: Session, typed: str, report: Report) -> str:
    path = absolute_path(typed)
    with _naming_unreadable_files():
        return _upload(session, path, _names([path])[path], report, {})


@contextmanager
def _naming_unreadable_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = f"Check the path. A relative one starts from {Path.cwd()}."
        raise MeshCueError(Code.FILE_UNREADABLE, f"{error.filename}: {error.strerror}.", remedy) from None


def absolute_path(typed: str) -> Path:
    # Not resolved: a link's own name and folder are the ones that the model's references start from.
    return Path(os.path.abspath(typed_path(typed)))  # noqa: PTH100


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


def _upload(session: Session, content: Path | bytes, name: str, report: Report, known: Known) -> str:
    if isinstance(content, Path):
        _check(content)
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        if (name, sha256) in known:
            return known[name, sha256]
        size = file.seek(0, os.SEEK_END)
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
    return known.setdefault((name, sha256), str(answer["upload"]["id"]))
