from meshcue.contract.feedback.marks import TrackedAnswer
from meshcue.contract.names import Label
from meshcue.contract.operation import Index, Operation, ProjectInput


class RetractInput(ProjectInput):
    mark: Label
    reply: Index | None = None
    """The id of a reply in its thread. Default: the mark itself."""


OPERATION = Operation(
    name="retract",
    description="Take back an agent's own mark or reply, or a reply of yours that has not been sent.",
    method="POST",
    path="/projects/{project}/marks/{mark}/retractions",
    input=RetractInput,
    answer=TrackedAnswer,
    example={"mark": "A"},
    destructive=True,
)
