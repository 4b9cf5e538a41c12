"""Source as text, and how it differs between two versions."""

from difflib import SequenceMatcher
from typing import Literal

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.text import as_utf8
from meshcue.contract.operations.source import Edit, Listing, SourceFile, ValueChange
from meshcue.contract.sources import TEXT_BYTES, Build, Value
from models3d import store
from reviews.models import Source

# Matching is quadratic at worst. Past this many pairs of lines, what differs is told as one edit.
_MOST_PAIRS = 25_000_000


def files(source: Source, earlier: Source | None) -> list[SourceFile]:
    before = _before(source, earlier)

    def change(path: str) -> Literal["added", "changed", "removed"] | None:
        if path not in source.files:
            return "removed"
        return "added" if path not in before else "changed" if before[path] != source.files[path] else None

    hashes = before | source.files
    paths = sorted(hashes, key=lambda path: (path != source.main, path))
    return [SourceFile(path=path, bytes=_size(hashes[path]), change=change(path)) for path in paths]


def listing(source: Source, earlier: Source | None, path: str) -> Listing:
    before = _before(source, earlier)
    if path not in before | source.files:
        valid = ", ".join(sorted(source.files)[:50])
        raise MeshCueError(Code.NOT_FOUND, f"This version has no source file {path}.", f"Use one of: {valid}.")
    text, old = _text(source.files.get(path)), _text(before.get(path))
    return Listing(path=path, text=text, edits=None if text is None or old is None else edits(old, text) or None)


def _before(source: Source, earlier: Source | None) -> dict[str, str]:
    """The earlier files, by their paths now: a design that was fetched into another folder has only moved."""
    if not earlier or earlier.main in source.files:
        return dict((earlier or source).files)
    old, new = earlier.main.split("/"), source.main.split("/")
    if not (shared := _in_common(old[::-1], new[::-1])):
        return dict(earlier.files)
    old_folder, new_folder = ("".join(f"{step}/" for step in steps[:-shared]) for steps in (old, new))
    gone = (path for path in earlier.files if path.startswith(old_folder) and path not in source.files)
    moved = {path: new_folder + path.removeprefix(old_folder) for path in gone}
    return {moved.get(path, path): sha256 for path, sha256 in earlier.files.items()}


def edits(old_text: str, new_text: str) -> list[Edit]:
    old, new = _lines(old_text), _lines(new_text)
    head = _in_common(old, new)
    old, new = old[head:], new[head:]
    tail = _in_common(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS:
        return [Edit(line=head + 1, added=len(new), old_line=head + 1, removed=old)]
    return [
        Edit(line=head + start + 1, added=end - start, old_line=head + old_start + 1, removed=old[old_start:old_end])
        for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def value_changes(build: Build, earlier: Build) -> list[ValueChange]:
    before, after = _values(earlier), _values(build)
    changed = [name for name in after | before if before.get(name) != after.get(name)]
    return [ValueChange(name=name, before=before.get(name), after=after.get(name)) for name in changed]


def _values(build: Build) -> dict[str, Value]:
    return {parameter.name: parameter.value for parameter in build.parameters} | build.values


def _in_common(old: list[str], new: list[str]) -> int:
    """How many entries both start with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (before, after) in pairs if before != after), min(len(old), len(new)))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _size(sha256: str) -> int:
    return store.size(store.source_key(sha256))


def _text(sha256: str | None) -> str | None:
    if not sha256:
        return ""
    if _size(sha256) > TEXT_BYTES:
        return None
    data = as_utf8(store.path(store.source_key(sha256)).read_bytes())
    return None if b"\0" in data else data.decode(errors="replace")
