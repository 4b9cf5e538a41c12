"""Taking files out of a project archive, which anyone may have written."""

import hashlib
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from pydantic import ValidationError

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files import project_archive as layout
from meshcue.contract.message import Point
from meshcue.home import Home
from models3d import store
from models3d.tasks import importing, scenes
from models3d.tasks.attaching import attachment_key

if TYPE_CHECKING:
    from models3d.geometry.archives import Member

_PICTURE_BYTES, _PICTURE_SIDE = 8 * limits.MIB, 4096


@dataclass(frozen=True)
class Claim:
    """That a part has a triangle of this index and, where they are given, with these corners."""

    whose: str
    part: int
    face: int
    corners: tuple[Point, Point, Point] | None = None


def read_records(archive: str) -> bytes:
    with _members(archive) as members:
        try:
            with _opened(members, layout.MANIFEST_NAME) as stream:
                manifest = layout.Manifest.model_validate_json(stream.read(limits.MIB))
        except ValidationError:
            raise _not_an_archive() from None
        if manifest.format_version > layout.FORMAT_VERSION:
            cause = f"The archive was written by a newer MeshCue ({manifest.release[:40]})."
            raise MeshCueError(Code.SERVER_RELEASE, cause, "Upgrade MeshCue on this server.")
        with _opened(members, layout.RECORDS_NAME) as stream:
            if members[layout.RECORDS_NAME].size > layout.RECORDS_BYTES:
                raise layout.too_many_records()
            records = stream.read(layout.RECORDS_BYTES)
    if hashlib.sha256(records).hexdigest() != manifest.records_sha256:
        raise layout.damaged(f"{layout.RECORDS_NAME} does not match its hash")
    return records


def keep_files(archive: str, originals: Collection[str], pictures: Mapping[str, str]) -> None:
    """Each must be in the archive, even if this server has it already: knowing a hash gives no access."""
    with _members(archive) as members:
        for sha256 in sorted(originals):
            with _verified(members, sha256) as stream:
                store.put_source(stream)
        for sha256, media_type in pictures.items():
            with _verified(members, sha256) as stream:
                _check_picture(stream, members[layout.member_name(sha256)].size, media_type)
                stream.seek(0)
                with store.writing(attachment_key(sha256)) as file:
                    shutil.copyfileobj(stream, file)


def has_same_triangles(archive: str, mesh: str, artifact: str) -> bool:
    """Whether marks that were made on the archive's `mesh` hold on this server's reading of the same file."""
    from models3d.geometry.foreign import read_foreign, same_triangles

    with _members(archive) as members, _verified(members, mesh) as stream:
        with store.path(store.artifact_key(artifact)).open("rb") as own:
            if hashlib.file_digest(own, "sha256").hexdigest() == mesh:
                return True
        with _judging_mesh():
            return same_triangles(read_foreign(stream), scenes.load(artifact))


def adopt(archive: str, mesh: str, own: str, format_name: str, stored: importing.StoredSource) -> importing.Imported:
    """Keeps the archive's `mesh` as the artifact `stored`, if it is of the model that this server read as `own`."""
    from models3d.geometry.foreign import adopted, read_foreign

    with _members(archive) as members, _verified(members, mesh) as stream, _judging_mesh():
        return importing.keep_scene(stored, format_name, adopted(read_foreign(stream), scenes.load(own)))


def first_untrue(artifact: str, claims: Sequence[Claim]) -> Claim | None:
    from models3d.geometry.foreign import has_triangle

    scene = scenes.warm(artifact)
    return next((claim for claim in claims if not has_triangle(scene, claim.part, claim.face, claim.corners)), None)


@contextmanager
def _members(archive: str) -> Iterator[dict[str, "Member"]]:
    from models3d.geometry.archives import Unpacker

    path = store.path(store.source_key(archive))
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise _not_an_archive()
    with Unpacker(Home.find().scratch).members(path, "") as listed:
        assert isinstance(listed, list), "only a gzip holds a single file"
        members = {member.name: member for member in listed}
        if layout.MANIFEST_NAME not in members:
            raise _not_an_archive()
        yield members


def _opened(members: Mapping[str, "Member"], name: str) -> IO[bytes]:
    if not (name in members and (stream := members[name].open())):
        raise layout.damaged(f"it lacks {name}")
    return stream


@contextmanager
def _verified(members: Mapping[str, "Member"], sha256: str) -> Iterator[IO[bytes]]:
    """A copy on disk, in which a reader can seek."""
    with tempfile.TemporaryFile(dir=Home.find().scratch) as copy:
        digest = hashlib.sha256()
        with _opened(members, layout.member_name(sha256)) as stream:
            while chunk := stream.read(limits.MIB):
                digest.update(chunk)
                copy.write(chunk)
        if digest.hexdigest() != sha256:
            raise layout.damaged(f"{layout.member_name(sha256)} does not match its hash")
        copy.seek(0)
        yield copy


def _check_picture(stream: IO[bytes], size: int, media_type: str) -> None:
    from PIL import Image

    try:
        with Image.open(stream, formats=(media_type.removeprefix("image/").upper(),)) as picture:
            if size > _PICTURE_BYTES or max(picture.size) > _PICTURE_SIDE:
                raise layout.damaged("a reference picture is larger than any that MeshCue keeps")
            picture.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise layout.damaged(f"a reference picture is not {media_type}") from None


@contextmanager
def _judging_mesh() -> Iterator[None]:
    try:
        yield
    except (MeshCueError, MemoryError, OSError):
        raise
    except Exception as error:
        raise layout.damaged(f"a mesh cannot be read ({type(error).__name__})") from None


def _not_an_archive() -> MeshCueError:
    remedy = "Give a .meshcue.zip file from `export_project`. To publish a model, use `open`."
    return MeshCueError(Code.INVALID_INPUT, "This file is not a MeshCue project archive.", remedy)
