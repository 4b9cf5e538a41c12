from typing import Literal

from meshcue.contract.errors import Diagnostic
from meshcue.contract.message import Message
from meshcue.contract.names import FileName, Name
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.sources import Parameter, Value


class SourceInput(VersionInput):
    path: FileName | None = None
    """The file to show. Default: the main one."""
    against: Name | None = None
    """The version to compare with. Default: the parent."""
    links: bool = False
    """Give each file's address in place of one file's text."""


class SourceFile(Message):
    path: str
    """From the publisher's workspace."""
    bytes: int
    change: Literal["added", "changed", "removed"] | None = None
    url: str | None = None


class Edit(Message):
    """The `added` lines from `line` on took the place of `removed`, which began at `old_line`. Lines count from 1."""

    line: int
    added: int
    old_line: int
    removed: list[str]


class Listing(Message):
    path: str
    text: str | None = None
    """With line feeds only; empty for a removed file. None for one that is not text, or is over 1 MiB."""
    edits: list[Edit] | None = None


class ValueChange(Message):
    name: str
    before: Value | None = None
    after: Value | None = None


class SourceAnswer(Message):
    version: str
    against: str | None = None
    """None where there is no earlier source to compare with."""
    same_shape: bool | None = None
    program: str | None = None
    files: list[SourceFile]
    """The main file first. Empty for a version without source."""
    listing: Listing | None = None
    parameters: list[Parameter] | None = None
    """The Customizer's, in the file's order."""
    values: dict[str, Value] | None = None
    """Set from outside the files: pass them to `open` as `parameters` to build this version again."""
    value_changes: list[ValueChange] | None = None
    libraries: list[str] | None = None
    """Read from outside the workspace, and not stored."""
    diagnostics: list[Diagnostic] | None = None
    """Warnings and echo() output."""


OPERATION = Operation(
    name="source",
    description="Get the code and parameters that a version was made from, and what changed in them.",
    method="GET",
    path="/projects/{project}/source",
    input=SourceInput,
    answer=SourceAnswer,
    example={"version": "v1"},
    read_only=True,
)
