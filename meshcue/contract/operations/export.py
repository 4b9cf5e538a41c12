from typing import Annotated, Literal

from pydantic import Field

from meshcue.contract import limits
from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.notices import Notice
from meshcue.contract.operation import ONE_OR_MANY, Operation, VersionInput

ExportFormat = Literal["3mf", "stl", "glb"]


class ExportInput(VersionInput):
    format: ExportFormat = "3mf"
    """3MF and STL are in mm and Z-up; GLB is in metres and Y-up."""
    parts: Annotated[list[FileName], Field(min_length=1, max_length=limits.PARTS), ONE_OR_MANY] | None = None
    """Names, globs or ids. Default: all."""


class ExportAnswer(Message):
    version: str
    download: Download
    bytes: int
    part_count: int
    triangles: int
    notices: list[Notice]


OPERATION = Operation(
    name="export",
    description="Get a version, or some of its parts, as a 3MF, STL or GLB file that is ready for a slicer or viewer.",
    method="POST",
    path="/projects/{project}/exports",
    input=ExportInput,
    answer=ExportAnswer,
    example={"format": "stl", "parts": ["lid"]},
    read_only=True,
    long=True,
)
