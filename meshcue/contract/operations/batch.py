from typing import Annotated, Any

from pydantic import Field

from meshcue.contract import catalogue
from meshcue.contract.errors import Problem
from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.operation import Input, Operation


class BatchCall(Input):
    operation: Name
    input: dict[str, Any] = Field(default_factory=dict)


class BatchInput(Input):
    project: ProjectName | None = None
    """For the calls that name none."""
    calls: Annotated[list[BatchCall], Field(min_length=1, max_length=100)]
    atomic: bool = True
    """False: keep what was written before a refusal."""
    timings: bool = False

    def fields_of(self, call: BatchCall) -> dict[str, Any]:
        takes_project = "project" in catalogue.operation(call.operation).input.model_fields
        # `validate` takes a file in place of a project.
        takes_project = takes_project and not (call.operation == "validate" and "file" in call.input)
        return {"project": self.project} | call.input if self.project and takes_project else call.input


class BatchResult(Message):
    operation: str
    answer: dict[str, Any] | None = None
    error: Problem | None = None
    dropped: bool | None = None
    """It was not run, or was undone."""
    ms: float | None = None


class BatchAnswer(Message):
    results: list[BatchResult]


OPERATION = Operation(
    name="batch",
    description="Run several operations in order, each answer in its place. A refusal stops it and undoes every write.",
    method="POST",
    path="/batches",
    input=BatchInput,
    answer=BatchAnswer,
    example={"calls": [{"operation": "status"}, {"operation": "describe", "input": {"part": "lid"}}]},
    destructive=True,
    long=True,
    role="viewer",
)
