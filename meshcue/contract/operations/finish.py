from meshcue.contract.feedback.marks import SubmissionBrief
from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, ProjectInput


class FinishInput(ProjectInput):
    version: Name | None = None
    """Default: every version."""


class FinishAnswer(Message):
    submissions: list[SubmissionBrief]


OPERATION = Operation(
    name="finish",
    description="End the round: seal everyone's unsent marks into submissions flagged as unfinished.",
    method="POST",
    path="/projects/{project}/finish",
    input=FinishInput,
    answer=FinishAnswer,
    callers="owner",
)
