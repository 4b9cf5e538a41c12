from meshcue.contract.jobs import JobAnswer, JobInput
from meshcue.contract.operation import Operation

OPERATION = Operation(
    name="cancel",
    description="Stop a running job. It then leaves nothing behind; a job that has ended stays as it is.",
    method="DELETE",
    path="/jobs/{job}",
    input=JobInput,
    answer=JobAnswer,
    example={"job": "ID"},
    destructive=True,
    role="viewer",
)
