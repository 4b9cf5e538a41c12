from typing import Annotated

from pydantic import Field

from meshcue.contract.approvals import ApprovalAnswer
from meshcue.contract.operation import Operation, VersionInput


class ApprovalInput(VersionInput):
    timeout: Annotated[float, Field(ge=0)] = 0
    """Seconds to wait for a decision that counts. One call waits 40 at most; the CLI calls again."""


OPERATION = Operation(
    name="approval",
    description="Show whether a version is approved and what is still open, or wait for a decision.",
    method="GET",
    path="/projects/{project}/approval",
    input=ApprovalInput,
    answer=ApprovalAnswer,
    example={"version": "v2"},
    read_only=True,
)
