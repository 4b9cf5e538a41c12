from meshcue.contract.marks import Mark, State
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput


class MarksInput(PagedInput, VersionInput):
    state: State | None = None
    """Only marks in this state. `unsent` gives your own."""


class MarksAnswer(Paged):
    version: str
    marks: list[Mark]


OPERATION = Operation(
    name="marks",
    description="List the submitted marks on a version, in label order.",
    method="GET",
    path="/projects/{project}/marks",
    input=MarksInput,
    answer=MarksAnswer,
    read_only=True,
    records_only=True,
    paged=("marks",),
)
