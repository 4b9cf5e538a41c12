from meshcue.contract.approvals import ApprovalState
from meshcue.contract.feedback.marks import SubmissionBrief
from meshcue.contract.operation import Operation, Paged, PagedInput, ProjectInput
from meshcue.contract.presence import Caller, Notifier, Present
from meshcue.contract.versions import Version


class StatusInput(PagedInput, ProjectInput):
    pass


class VersionStatus(Version):
    marks: int
    unsent: int
    """Marks that people have made and not yet sent."""
    approval: ApprovalState | None = None
    """Left out while it is pending."""


class StatusAnswer(Paged):
    project: str
    title: str
    url: str
    archived: bool | None = None
    guests_see_source: bool | None = None
    agent_name: str
    you: Caller
    active: str | None = None
    versions: list[VersionStatus]
    """Oldest first, without those that `retain` hides."""
    hidden_versions: int
    unsent_replies: int
    """Yours, which your next Send takes along."""
    submissions: list[SubmissionBrief]
    present: list[Present]
    page_loaded: bool
    """A page that is open now has loaded the active version."""
    notifier: Notifier
    event: int
    """The number of the latest event."""


OPERATION = Operation(
    name="status",
    description="Show a project's versions and submissions, who is here, and whether an agent is listening.",
    method="GET",
    path="/projects/{project}",
    input=StatusInput,
    answer=StatusAnswer,
    read_only=True,
    records_only=True,
    paged=("versions", "submissions"),
)
