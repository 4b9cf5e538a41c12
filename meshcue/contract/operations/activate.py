from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, ProjectInput


class ActivateInput(ProjectInput):
    version: Name
    """The version to show."""


class ActivateAnswer(Message):
    active: str


OPERATION = Operation(
    name="activate",
    description="Switch the version that pages show.",
    method="POST",
    path="/projects/{project}/activations",
    input=ActivateInput,
    answer=ActivateAnswer,
    example={"version": "v1"},
    callers="owner",
)
