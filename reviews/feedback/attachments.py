"""The reference pictures of marks."""

from functools import partial
from pathlib import PureWindowsPath

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message
from models3d import artifacts, pools
from models3d.tasks import attaching
from reviews.people.callers import Caller

_MOST_BYTES = 32 * limits.MIB


class Attachment(Message):
    """As `Mark.attachment` stores it."""

    name: str
    sha256: str
    media_type: str

    @property
    def key(self) -> str:
        return attaching.attachment_key(self.sha256)


def from_upload(caller: Caller, upload_id: str) -> Attachment:
    upload = artifacts.own_uploads(caller.key, [upload_id])[upload_id]
    if upload.bytes > _MOST_BYTES:
        cause = f"The picture is larger than {_MOST_BYTES // limits.MIB} MiB."
        raise MeshCueError(Code.TEXTURE_LIMIT, cause, "Scale it down, or save it as JPEG.")
    sha256, media_type = pools.interactive.run(partial(attaching.attach, upload.sha256))
    name = f"{PureWindowsPath(upload.name).stem[:60]}.{media_type.removeprefix('image/')}"
    return Attachment(name=name, sha256=sha256, media_type=media_type)
