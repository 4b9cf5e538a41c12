from meshcue.contract.feedback.marks import Submission, SubmissionId
from meshcue.contract.message import Message
from meshcue.contract.names import Note
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.presence import Notifier


class SubmitInput(VersionInput):
    note: Note = ""
    """About the whole model."""
    go_ahead: bool = False
    """The agent may make the changes without waiting for confirmation."""
    answers: SubmissionId | None = None
    """The submission whose echo this confirms (`go_ahead`; marks stay unsent) or corrects (with a note or marks)."""


class SubmitAnswer(Message):
    submission: Submission
    notifier: Notifier
    """Who was listening when it was sent."""


OPERATION = Operation(
    name="submit",
    description="Send your unsent marks and values on a version to the agent, or answer its echo. People only.",
    method="POST",
    path="/projects/{project}/submissions",
    input=SubmitInput,
    answer=SubmitAnswer,
    example={"note": "Lighter, please"},
    callers="people",
)
