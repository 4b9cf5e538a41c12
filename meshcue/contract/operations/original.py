from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.operation import Operation, VersionInput


class OriginalInput(VersionInput):
    name: FileName | None = None
    """Only this one of `files`."""


class OriginalFile(Message):
    name: str
    sha256: str
    bytes: int


class OriginalAnswer(Message):
    version: str
    download: Download
    """The file itself or, for several, a ZIP of them."""
    files: list[OriginalFile]


OPERATION = Operation(
    name="original",
    description="Get a version's files and their sidecars, byte for byte as they were published.",
    method="POST",
    path="/projects/{project}/originals",
    input=OriginalInput,
    answer=OriginalAnswer,
    read_only=True,
    long=True,
)
