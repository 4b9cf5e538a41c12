from typing import Self

from pydantic import model_validator

from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.notices import Notice
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.versions import FrameInput, PublishedVersion


class DeclareInput(FrameInput, VersionInput):
    file: FileName | None = None
    """Only the file of this name. Default: all of them."""

    @model_validator(mode="after")
    def _declares_something(self) -> Self:
        if not (self.units or self.up):
            raise ValueError("Give `units`, `up` or both")
        return self


class DeclareAnswer(Message):
    version: PublishedVersion
    notices: list[Notice]


OPERATION = Operation(
    name="declare",
    description=(
        "Say which units and up axis a version's files are in. No number changes and no version is made; the "
        "project remembers it for later files of the same format."
    ),
    method="POST",
    path="/projects/{project}/declarations",
    input=DeclareInput,
    answer=DeclareAnswer,
    example={"units": "mm", "up": "z"},
    callers="owner",
)
