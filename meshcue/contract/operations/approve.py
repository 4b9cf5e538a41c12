from meshcue.contract.approvals import ApprovalAnswer, Decision
from meshcue.contract.names import Name, Note
from meshcue.contract.operation import Operation, ProjectInput


class ApproveInput(ProjectInput):
    version: Name
    """The version that you looked at."""
    decision: Decision = "approved"
    """`changes_requested` also sends your unsent marks on it, and your replies."""
    note: Note = ""
    content: Name | None = None
    """As `approval` gave it. The decision is refused if the version has changed since."""


OPERATION = Operation(
    name="approve",
    description="Approve a version or request changes, in place of your earlier decision. People only.",
    method="POST",
    path="/projects/{project}/approval",
    input=ApproveInput,
    answer=ApprovalAnswer,
    example={"version": "v2", "decision": "approved"},
    callers="people",
    long=True,
)
