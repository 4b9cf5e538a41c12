"""File transfer. Operations take upload ids, never paths."""

from typing import Annotated

from pydantic import StringConstraints

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.operation import Input

UPLOADS_PATH = "/uploads"


class UploadInput(Input):
    name: FileName | None = None
    """The file's name; with folders (`textures/wood.png`) where sidecars need them. Default: the multipart name."""
    sha256: Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")] | None = None
    """With an empty body: use the bytes that this caller has uploaded before, or answer 404."""


class Upload(Message):
    id: str
    name: str
    sha256: str
    bytes: int


class UploadAnswer(Message):
    upload: Upload


def file_too_large(name: str = "The file") -> MeshCueError:
    cause = f"{name} is larger than {limits.FILE_BYTES // limits.GIB} GiB."
    return MeshCueError(Code.MODEL_LIMIT, cause, "Export it in a binary format or with fewer triangles.")
