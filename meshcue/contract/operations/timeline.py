from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, Paged, PagedInput, ProjectInput
from meshcue.contract.socket import EventKind


class TimelineInput(PagedInput, ProjectInput):
    pass


class Moment(Message):
    number: int
    time: datetime
    kind: EventKind
    actor: str
    text: str
    """What the actor did, as the rest of a sentence."""
    quote: str | None = None
    """The summary, note or echo that came with it."""
    version: str | None = None
    mark: str | None = None
    submission: int | None = None


class TimelineAnswer(Paged):
    moments: list[Moment]


OPERATION = Operation(
    name="timeline",
    description="List who did what in a project, newest first.",
    method="GET",
    path="/projects/{project}/timeline",
    input=TimelineInput,
    answer=TimelineAnswer,
    read_only=True,
    records_only=True,
    paged=("moments",),
)
