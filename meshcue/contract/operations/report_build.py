from typing import Literal

from meshcue.contract.errors import Problem
from meshcue.contract.message import Message
from meshcue.contract.operation import Index, Operation, VersionInput


class ReportBuildInput(VersionInput):
    status: Literal["idle", "building", "failed", "stopped"]
    error: Problem | None = None
    proposal: Index | None = None
    """With `error`: it is this proposal's preview that failed."""


class ReportBuildAnswer(Message):
    version: str
    """The one whose proposals you are given."""


OPERATION = Operation(
    name="report_build",
    description="Tell open pages how a build is going. `meshcue watch` calls it.",
    method="POST",
    path="/projects/{project}/build",
    input=ReportBuildInput,
    answer=ReportBuildAnswer,
    example={"status": "building"},
    callers="owner",
    guests=False,
)
