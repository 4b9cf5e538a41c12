from meshcue.contract.feedback.marks import LostMark, Mark
from meshcue.contract.feedback.threads import State
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput


class MarksInput(PagedInput, VersionInput):
    state: State | None = None
    """Only marks in this state. `unsent` gives your own."""
    geometry: bool = False
    """Add triangles, outlines and saved views."""


class MarksAnswer(Paged):
    version: str
    marks: list[Mark | LostMark]


OPERATION = Operation(
    name="marks",
    description="List the sent marks as they lie on a version: unchanged, moved, changed or lost, with verdicts.",
    method="GET",
    path="/projects/{project}/marks",
    input=MarksInput,
    answer=MarksAnswer,
    read_only=True,
    long=True,
    paged=("marks",),
)
