"""A version's files as they were published."""

import posixpath
from collections.abc import Sequence
from typing import BinaryIO

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.original import OriginalFile
from models3d import store
from models3d.jobs import Running
from reviews.history import outgoing
from reviews.models import Version, VersionFile
from reviews.projects import versions


def listed(version: Version, only: str | None) -> list[OriginalFile]:
    """Under paths at which each model still finds its sidecars. Where two would clash, each model gets a folder."""
    files = versions.files_of(version)
    depth = max((path.count("../") for file in files for path in file.artifact.sidecars), default=0)
    placed = [entry for file in files for entry in _placed(file, "", depth)]
    hashes = {path.casefold(): sha256 for path, sha256 in placed}
    if len(files) > 1 and any(hashes[path.casefold()] != sha256 for path, sha256 in placed):
        placed = [entry for file in files for entry in _placed(file, str(file.position + 1), depth)]
    found = dict(placed)
    if only is not None:
        if only not in found:
            remedy = f"Use one of: {', '.join(list(found)[:30])}."
            raise MeshCueError(Code.NOT_FOUND, f"{version.name} has no file {only}.", remedy)
        found = {only: found[only]}
    return [
        OriginalFile(name=path, sha256=sha256, bytes=store.size(store.source_key(sha256)))
        for path, sha256 in found.items()
    ]


def _placed(file: VersionFile, root: str, depth: int) -> list[tuple[str, str]]:
    """Paths and hashes. The model lies `depth` folders down, so that `../` never leads out of the ZIP."""
    folder = "/".join([root, *["model"] * depth])
    named = {file.name: file.artifact.sha256, **file.artifact.sidecars}
    return [(_inside(f"/{folder}/{path}"), sha256) for path, sha256 in named.items()]


def _inside(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).lstrip("/")


def packed(version: Version, files: Sequence[OriginalFile], job: Running) -> outgoing.Outgoing:
    if len(files) == 1:
        key, name = store.source_key(files[0].sha256), posixpath.basename(files[0].name)
        return outgoing.Outgoing(key, name, "application/octet-stream", files[0].bytes)

    def write(target: BinaryIO) -> None:
        with outgoing.new_zip(target) as archive:
            for file in files:
                job.check()
                outgoing.add_stored(archive, file.name, store.source_key(file.sha256))

    return outgoing.make(f"{outgoing.file_stem(version.project.slug, version.name)}.zip", outgoing.ZIP, write)
