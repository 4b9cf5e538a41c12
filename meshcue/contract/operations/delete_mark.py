from meshcue.contract.message import Message
from meshcue.contract.names import Label
from meshcue.contract.operation import Operation, ProjectInput


class DeleteMarkInput(ProjectInput):
    mark: Label
    """The mark's label."""


class DeleteMarkAnswer(Message):
    deleted: str


OPERATION = Operation(
    name="delete_mark",
    description="Delete a mark of yours that has not been sent.",
    method="DELETE",
    path="/projects/{project}/marks/{mark}",
    input=DeleteMarkInput,
    answer=DeleteMarkAnswer,
    example={"mark": "A"},
    destructive=True,
)
