from meshcue.contract.message import Message
from meshcue.contract.names import ProjectName
from meshcue.contract.operation import Operation, ProjectInput


class DeleteProjectInput(ProjectInput):
    confirm: ProjectName
    """The project's name again."""


class DeleteProjectAnswer(Message):
    deleted: str


OPERATION = Operation(
    name="delete_project",
    description="Delete a project and its whole history, for good. `meshcue gc` then removes its files.",
    method="DELETE",
    path="/projects/{project}",
    input=DeleteProjectInput,
    answer=DeleteProjectAnswer,
    example={"confirm": "NAME"},
    role="admin",
    destructive=True,
)
