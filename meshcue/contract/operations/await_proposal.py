from typing import Annotated, Literal

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.sources import Proposal

LONGEST_SECONDS = 15


class AwaitProposalInput(ProjectInput):
    timeout: Annotated[float, Field(ge=0, le=LONGEST_SECONDS)] = LONGEST_SECONDS


class AwaitProposalAnswer(Message):
    proposal: Proposal | None = None
    unwatched: Literal[True] | None = None
    """No watcher is on record, as when another has stopped. `report_build` makes you the one."""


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
