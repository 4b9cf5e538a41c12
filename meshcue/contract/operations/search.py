from datetime import datetime
from typing import Literal

from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.operation import Operation, Paged, PagedInput

HitKind = Literal["mark", "reply", "submission", "version", "approval"]


class SearchInput(PagedInput):
    text: Name
    """Words that must all occur, in any order and case."""
    project: ProjectName | None = None
    """Default: every project that you can see."""


class SearchHit(Message):
    kind: HitKind
    text: str
    author: str
    time: datetime
    project: str
    title: str
    """The project's."""
    version: str | None = None
    mark: str | None = None
    submission: int | None = None


class SearchAnswer(Paged):
    hits: list[SearchHit]


OPERATION = Operation(
    name="search",
    description="Find words in notes, replies and version summaries, newest first.",
    method="GET",
    path="/projects/{project}/search",
    path_without_project="/search",
    input=SearchInput,
    answer=SearchAnswer,
    example={"text": "wall"},
    read_only=True,
    records_only=True,
    paged=("hits",),
)
