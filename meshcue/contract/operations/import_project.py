from typing import Annotated

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.notices import Notice
from meshcue.contract.operation import ONE_OR_MANY, Input, Operation


class ImportProjectInput(Input):
    file: Annotated[list[Name], ONE_OR_MANY, Field(min_length=1, max_length=1)]
    """The upload id of an archive from `export_project`."""
    name: ProjectName | None = None
    """For the new project. Default: the one that it had."""


class ImportProjectAnswer(Message):
    url: str
    project: str
    version_count: int
    mark_count: int
    notices: list[Notice]


OPERATION = Operation(
    name="import_project",
    description="Make a new project from an archive. Its people become names without access.",
    method="POST",
    path="/project-imports",
    input=ImportProjectInput,
    answer=ImportProjectAnswer,
    example={"file": ["bracket.meshcue.zip"]},
    guests=False,
    long=True,
)
