from typing import Annotated

from pydantic import Field

from meshcue.contract.feedback.marks import SubmissionBrief, SubmissionId
from meshcue.contract.message import Message, Point
from meshcue.contract.names import Note
from meshcue.contract.operation import Index, Input, Operation, ProjectInput


class EchoRegion(Input):
    point: Point
    radius: Annotated[float, Field(gt=0)] | None = None
    part_id: Index | None = None


class EchoInput(ProjectInput):
    submission: SubmissionId | None = None
    """Default: the one that you read last."""
    summary: Annotated[Note, Field(min_length=1)]
    """Each change in plain words, with the marks' labels."""
    regions: Annotated[list[EchoRegion], Field(max_length=50)] | None = None
    """Places to highlight: the whole feature at `point`, or the surface within `radius`."""


class EchoAnswer(Message):
    submission: SubmissionBrief
    summary: str
    highlighted: list[str] | None = None
    """What each of `regions` landed on."""
    next: str


OPERATION = Operation(
    name="echo",
    description=(
        "Tell the person what you understood and will change. Unless the submission has `go_ahead`, `wait` for "
        "their answer before you change anything."
    ),
    method="POST",
    path="/projects/{project}/echoes",
    input=EchoInput,
    answer=EchoAnswer,
    example={"summary": "A: widen the hole to 6.6 mm."},
    callers="owner",
    guests=False,
)
