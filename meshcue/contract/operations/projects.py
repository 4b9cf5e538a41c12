from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, Paged, PagedInput


class ProjectBrief(Message):
    name: str
    title: str
    url: str
    active: str | None = None
    agent_name: str
    yours: bool
    """You are its owning agent."""
    unread: int
    open_marks: int
    changed: datetime


class ProjectsAnswer(Paged):
    projects: list[ProjectBrief]


OPERATION = Operation(
    name="projects",
    description="List the projects that you can see. This workspace's come first, then the most recently changed.",
    method="GET",
    path="/projects",
    input=PagedInput,
    answer=ProjectsAnswer,
    read_only=True,
    records_only=True,
    paged=("projects",),
)
