"""Work that may take longer than a call."""

from typing import Any, Literal

from meshcue.contract.errors import Problem
from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Input

JobStatus = Literal["running", "done", "failed"]


class JobInput(Input):
    job: Name
    """The job's id."""


class Job(Message):
    id: str
    operation: str
    status: JobStatus
    progress: str | None = None
    answer: dict[str, Any] | None = None
    """Once done: what the operation answers."""
    error: Problem | None = None


class JobAnswer(Message):
    job: Job
