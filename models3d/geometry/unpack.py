"""From the files of one publish to its models, each with the sidecars that it names."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.formats import ARCHIVE_SUFFIXES, FORMATS, format_named_by
from meshcue.contract.files.references import Reference, candidates, folded, follow_references
from models3d.geometry.archives import GZIP_MAGIC, Member, Unpacker
from models3d.geometry.formats.identify import ZIP_MAGIC, is_3mf, native_refusal
from models3d.geometry.refusals import empty, listed, malformed
from models3d.geometry.source import Source

_DEEPEST_ARCHIVE = 3


def resolve_sources(files: Mapping[str, Path], models: Sequence[str], scratch: Path) -> list[Source]:
    """A source for each of `models`, or for each model in it where it is an archive. Errors name their file."""
    tree, unpacker = _Tree(files, files.__getitem__), Unpacker(scratch)
    sources: list[Source] = []
    for name in models:
        try:
            sources += _sources_of(name, files[name], tree, unpacker, depth=0)
        except MeshCueError as error:
            raise MeshCueError(error.code, f"{posixpath.basename(name)}: {error}", error.problem.next) from error
        _check_model_count(len(sources))
    return sources


class _Tree:
    """Files by POSIX name. `fetch` is called only for those that are needed."""

    def __init__(self, names: Collection[str], fetch: Callable[[str], Path]) -> None:
        self.fetch = cache(fetch)
        self._names = names
        self._folded_names = {folded(name): name for name in sorted(names)}

    def source(self, name: str, path: Path) -> Source:
        folder, file_name = posixpath.split(name)

        def locate(reference: Reference, referrer_folder: str) -> tuple[str, Path] | None:
            for key in candidates(reference.name, referrer_folder):
                wanted = posixpath.normpath(posixpath.join(folder, key))
                found = wanted if wanted in self._names else self._folded_names.get(folded(wanted))
                if found is not None:
                    return key, self.fetch(found)
            return None

        sidecars = follow_references(path, file_name, locate) if len(self._names) > 1 else {}
        if len(sidecars) > limits.SIDECARS:
            cause = f"It names more than {limits.SIDECARS:,} other files."
            raise MeshCueError(Code.MODEL_LIMIT, cause, "Export it as one self-contained file, such as GLB or STEP.")
        return Source(file_name, path, sidecars)


def _sources_of(name: str, path: Path, tree: _Tree, unpacker: Unpacker, depth: int) -> list[Source]:
    if not _is_archive(name, path):
        return [tree.source(name, path)]
    if depth == _DEEPEST_ARCHIVE:
        cause = f"Its archives are nested more than {_DEEPEST_ARCHIVE} deep."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Unpack it, then publish the models in it.")
    with unpacker.members(path, name) as content:
        if isinstance(content, tuple):
            return _sources_of(*content, tree, unpacker, depth + 1)
        return _sources_among(content, unpacker, depth + 1)


def _is_archive(name: str, path: Path) -> bool:
    # Several programs' own files are ZIPs or gzips. They go on whole, to be refused by name.
    if native_refusal(PurePosixPath(name).suffix):
        return False
    with path.open("rb") as file:
        magic = file.read(4)
    return magic.startswith(GZIP_MAGIC) or (magic in ZIP_MAGIC and not is_3mf(path))


def _sources_among(entries: list[Member], unpacker: Unpacker, depth: int) -> list[Source]:
    named = ((posixpath.normpath("/" + member.name.replace("\\", "/")).lstrip("/"), member) for member in entries)
    members = {name: member for name, member in named if not _is_clutter(name)}
    tree = _Tree(members, lambda name: unpacker.extract(members[name]))
    models = sorted(name for name in members if format_named_by(name) or name.lower().endswith(ARCHIVE_SUFFIXES))
    # Only a STEP file can turn out to be a part of another, so the others are counted before they are unpacked.
    _check_model_count(sum(format_named_by(name) not in (None, FORMATS["step"]) for name in models))

    sources: list[Source] = []
    for name in models:
        try:
            sources += _sources_of(name, tree.fetch(name), tree, unpacker, depth)
        except MeshCueError as error:
            # An archive of pictures or drawings may lie beside the models.
            if error.code is not Code.MODEL_EMPTY:
                raise
    if not sources:
        raise _without_models(list(members))
    referred = {path for source in sources for path in source.sidecars.values() if path != source.path}
    roots = [source for source in sources if source.path not in referred]
    reached = {path for root in roots for path in (root.path, *root.sidecars.values())}
    if any(source.path not in reached for source in sources):
        raise malformed("Its STEP files refer to each other in a cycle.")
    _check_model_count(len(roots))
    return roots


def _is_clutter(name: str) -> bool:
    return not name or any(step.startswith(".") or step == "__MACOSX" for step in name.split("/"))


def _without_models(names: list[str]) -> MeshCueError:
    held = f"only {listed(sorted(names))}" if names else "and no other file"
    native = next(filter(None, (native_refusal(PurePosixPath(name).suffix) for name in sorted(names))), None)
    remedy = native.problem.next if native else "Pack a STEP, 3MF, glTF, STL or other model file with its sidecars."
    return empty(f"The archive holds no model that MeshCue reads, {held}.", remedy)


def _check_model_count(count: int) -> None:
    if count > limits.FILES:
        cause = f"There are at least {count:,} models; the limit for one version is {limits.FILES}."
        raise MeshCueError(Code.MODEL_LIMIT, cause, f"Publish up to {limits.FILES} of them at a time.")
