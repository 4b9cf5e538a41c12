from typing import Annotated

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.sources import Proposal

LONGEST_SECONDS = 15


class AwaitProposalInput(ProjectInput):
    timeout: Annotated[float, Field(ge=0, le=LONGEST_SECONDS)] = LONGEST_SECONDS


class AwaitProposalAnswer(Message):
    proposal: Proposal | None = None


OPERATION = Operation(
    name="await_proposal",
    description="Wait for parameter values to preview. `meshcue watch` calls it, and counts as present while it does.",
    method="POST",
    path="/projects/{project}/build/proposals",
    input=AwaitProposalInput,
    answer=AwaitProposalAnswer,
    example={"timeout": 0},
    callers="owner",
    guests=False,
)
