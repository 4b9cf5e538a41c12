from typing import Self

from pydantic import Field, model_validator

from meshcue.contract.feedback.marks import Kind, MarkAnswer
from meshcue.contract.feedback.pointing import PointingInput
from meshcue.contract.feedback.requirements import RequirementInput
from meshcue.contract.feedback.threads import Topic
from meshcue.contract.names import Label, Note
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.schemas import UNLISTED


class MarkInput(PointingInput, VersionInput):
    kind: Kind = "pin"
    note: Note = ""
    topic: Topic | None = None
    """For an agent's mark."""
    requirement: RequirementInput | None = None
    """What to measure on each later version."""
    supersedes: Label | None = Field(None, json_schema_extra=UNLISTED)
    """People only: the older mark that this one replaces, once it is sent."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if fault := self.fault_as(self.kind):
            raise ValueError(fault)
        return self


OPERATION = Operation(
    name="mark",
    description=(
        "Pin a note to a place on the model. A person's mark stays private until `submit`; an agent's shows at once."
    ),
    method="POST",
    path="/projects/{project}/marks",
    input=MarkInput,
    answer=MarkAnswer,
    example={"point": [12.5, 20, 3], "note": "M6 clearance here"},
)
