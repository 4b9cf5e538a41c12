from datetime import datetime

from meshcue.contract.feedback.marks import Highlight, ProposedValue, SubmissionBrief
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, Paged, PagedInput, ProjectInput


class SubmissionsInput(PagedInput, ProjectInput):
    version: Name | None = None
    """Default: every version."""


class SubmissionEntry(SubmissionBrief):
    sent: datetime
    yours: bool
    note: str | None = None
    labels: list[str]
    echo: str | None = None
    echo_regions: list[Highlight] | None = None
    replied_to: list[str]
    parameters: list[ProposedValue] | None = None
    echo_answered: bool
    """Someone has confirmed or corrected the latest echo."""


class SubmissionsAnswer(Paged):
    submissions: list[SubmissionEntry]


OPERATION = Operation(
    name="submissions",
    description="List what people have sent, with the agent's echoes, newest first. It records no receipt.",
    method="GET",
    path="/projects/{project}/submissions",
    input=SubmissionsInput,
    answer=SubmissionsAnswer,
    read_only=True,
    records_only=True,
    paged=("submissions",),
)
