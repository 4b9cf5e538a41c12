from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.sources import Proposal, Watcher


class BuildStatusAnswer(Message):
    sees_source: bool
    """False for a guest, unless the project allows it: `source` and `propose` are then refused."""
    watcher: Watcher | None = None
    """While `meshcue watch` runs."""
    proposal: Proposal | None = None
    """Yours on `version`."""
    proposed_on: list[str]
    """Every version on which you have unsent values."""


OPERATION = Operation(
    name="build_status",
    description="Show whether `watch` is running, its latest compile error, and your unsent parameter values.",
    method="GET",
    path="/projects/{project}/build",
    input=VersionInput,
    answer=BuildStatusAnswer,
    read_only=True,
    records_only=True,
)
