from meshcue.contract.message import Message
from meshcue.contract.names import ProjectName
from meshcue.contract.operation import Operation, ProjectInput


class EditProjectInput(ProjectInput):
    title: ProjectName | None = None
    """A new name. The first name goes on working too, so links and agents are not cut off."""
    archived: bool | None = None
    """An archived project can be read but not changed, and `projects` leaves it out."""
    guests_see_source: bool | None = None


class EditProjectAnswer(Message):
    project: str
    title: str
    archived: bool
    guests_see_source: bool


OPERATION = Operation(
    name="edit_project",
    description="Rename, archive or restore a project, or let its guests see source code.",
    method="PATCH",
    path="/projects/{project}",
    input=EditProjectInput,
    answer=EditProjectAnswer,
    example={"archived": True},
    role="admin",
)
