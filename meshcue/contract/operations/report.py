from typing import Annotated, Literal

from pydantic import Field

from meshcue.contract.feedback.threads import SentState
from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.operation import ONE_OR_MANY, Operation, VersionInput

ReportFormat = Literal["html", "csv", "json", "bcf"]


class ReportInput(VersionInput):
    format: ReportFormat = "html"
    """BCF 2.1 is in metres and Z-up, so it needs known units."""
    state: Annotated[list[SentState], Field(min_length=1), ONE_OR_MANY] | None = None
    """Only marks in these states."""
    pictures: bool = True
    """For HTML and BCF."""
    decimal_comma: bool = False
    """For CSV: write 1,5 and separate by semicolons."""


class ReportAnswer(Message):
    version: str
    download: Download
    bytes: int
    mark_count: int


OPERATION = Operation(
    name="report",
    description="Get the review up to a version as a printable HTML report, or as CSV, JSON or BCF.",
    method="POST",
    path="/projects/{project}/reports",
    input=ReportInput,
    answer=ReportAnswer,
    example={"format": "html"},
    read_only=True,
    long=True,
)
