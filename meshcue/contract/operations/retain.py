from typing import Annotated

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput


class RetainInput(ProjectInput):
    keep: Annotated[int, Field(ge=0, lt=2**31)]
    """How many, now and after later publishes. 0 shows all again."""


class RetainAnswer(Message):
    shown: list[str]
    hidden_versions: int


OPERATION = Operation(
    name="retain",
    description=(
        "Show only the latest versions. Nothing is deleted, and a version that is being shown or has unsent marks "
        "stays."
    ),
    method="POST",
    path="/projects/{project}/retention",
    input=RetainInput,
    answer=RetainAnswer,
    example={"keep": 5},
    callers="owner",
)
