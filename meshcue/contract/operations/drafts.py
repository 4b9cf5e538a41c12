from meshcue.contract.feedback.marks import Mark
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput


class DraftsInput(PagedInput, VersionInput):
    geometry: bool = False
    """Add what is needed to draw them."""


class DraftsAnswer(Paged):
    version: str
    marks: list[Mark]
    """Empty for a guest on a team server."""


OPERATION = Operation(
    name="drafts",
    description="List the marks that other people have made on a version and not yet sent. People only.",
    method="GET",
    path="/projects/{project}/drafts",
    input=DraftsInput,
    answer=DraftsAnswer,
    callers="people",
    read_only=True,
    records_only=True,
    paged=("marks",),
)
