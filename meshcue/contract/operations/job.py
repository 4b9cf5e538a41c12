from typing import Annotated

from pydantic import Field

from meshcue.contract.jobs import JobAnswer, JobInput
from meshcue.contract.operation import Operation


class FollowInput(JobInput):
    timeout: Annotated[float, Field(ge=0)] = 0
    """Seconds to wait for it to end, 40 at most."""


OPERATION = Operation(
    name="job",
    description="Get a long call's progress, or its answer once it is done.",
    method="GET",
    path="/jobs/{job}",
    input=FollowInput,
    answer=JobAnswer,
    example={"job": "ID", "timeout": 30},
    read_only=True,
)
