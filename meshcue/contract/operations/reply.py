from typing import Self

from pydantic import Field, model_validator

from meshcue.contract.feedback.marks import TrackedAnswer
from meshcue.contract.feedback.requirements import RequirementInput
from meshcue.contract.feedback.threads import SentState
from meshcue.contract.names import Label, Name, Note
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.schemas import UNLISTED


class ReplyInput(ProjectInput):
    mark: Label
    text: Note = ""
    state: SentState | None = None
    """An agent may set `addressed`, or `declined` with the reason as `text`."""
    version: Name | None = None
    """The version that addresses or is verified. Default: the active one, but verifying must name it."""
    requirement: RequirementInput | None = None
    """What to measure on each version. An agent's is a proposal."""
    accept: bool | None = Field(None, json_schema_extra=UNLISTED)
    """People only: accept or remove the requirement. With `requirement`, only if it still is that one."""
    superseded_by: Label | None = Field(None, json_schema_extra=UNLISTED)
    """People only: the newer mark, with the state `superseded`."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.text.strip() or self.state or self.requirement or self.accept is not None):
            raise ValueError("Give `text`, `state`, `requirement` or `accept`")
        if self.state == "declined" and not self.text.strip():
            raise ValueError("Declining needs the reason as `text`")
        if self.state == "verified" and not self.version:
            raise ValueError("Verifying must name the `version` that you looked at")
        if (self.state == "superseded") != bool(self.superseded_by):
            raise ValueError("The state `superseded` and `superseded_by` go together")
        return self


OPERATION = Operation(
    name="reply",
    description="Answer a mark in its thread. After publishing, set each mark that you dealt with to `addressed`.",
    method="POST",
    path="/projects/{project}/marks/{mark}/replies",
    input=ReplyInput,
    answer=TrackedAnswer,
    example={"mark": "A", "state": "addressed", "text": "Now 6.6 mm."},
)
