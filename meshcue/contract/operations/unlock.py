from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput


class UnlockAnswer(Message):
    cleared: int


OPERATION = Operation(
    name="unlock",
    description="Clear stale presence. Pages that are still open appear again by themselves, and no mark is touched.",
    method="POST",
    path="/projects/{project}/unlock",
    input=ProjectInput,
    answer=UnlockAnswer,
    callers="owner",
)
