from typing import Annotated

from pydantic import Field

from meshcue.contract.feedback.marks import SubmissionBrief
from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput


class WaitInput(ProjectInput):
    timeout: Annotated[float, Field(ge=0)] | None = None
    """Seconds. One call waits 40 at most; the CLI calls again until this has passed, by default for ever."""


class WaitAnswer(Message):
    submission: SubmissionBrief | None
    next: str


OPERATION = Operation(
    name="wait",
    description=(
        "Wait until a person sends something. It gives the oldest unread submission, at once or on arrival, or "
        "null on time-out: then call again. It consumes nothing; follow it with `read`."
    ),
    method="GET",
    path="/projects/{project}/inbox",
    input=WaitInput,
    answer=WaitAnswer,
    read_only=True,
)
