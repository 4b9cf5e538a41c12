from datetime import datetime
from typing import Annotated

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, Paged, PagedInput
from meshcue.contract.schemas import UNLISTED


class ProjectsInput(PagedInput):
    archived: Annotated[bool, Field(json_schema_extra=UNLISTED)] = False
    """List the archived ones instead."""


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
    input=ProjectsInput,
    answer=ProjectsAnswer,
    read_only=True,
    records_only=True,
    paged=("projects",),
)
