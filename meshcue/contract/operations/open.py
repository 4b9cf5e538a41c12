from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from meshcue.contract.errors import Diagnostic
from meshcue.contract.feedback.pointing import TakesFinding
from meshcue.contract.feedback.requirements import Requirement
from meshcue.contract.feedback.threads import Carry, State, Topic
from meshcue.contract.message import Message, Point
from meshcue.contract.names import Name, Note
from meshcue.contract.notices import Notice
from meshcue.contract.operation import ONE_OR_MANY, Index, Operation, VersionInput
from meshcue.contract.schemas import UNLISTED
from meshcue.contract.shapes.groups import GroupInput
from meshcue.contract.sources import MOST_FILES, Build
from meshcue.contract.versions import FilesInput, PublishedVersion


class OpenMark(TakesFinding):
    point: Point
    note: Note
    topic: Topic = "note"
    part_id: Index | None = None


class OpenInput(FilesInput, VersionInput):
    name: Name | None = None
    """The new version's name. Default: v1, v2 and so on."""
    summary: Note | None = None
    """What changed, for the reviewer."""
    parent: Name | None = None
    """The version that this one revises. Default: the active version."""
    replace: bool = False
    """Swap the parent's files of the same names for these, and keep its other files."""
    layout: Literal["side_by_side", "in_place"] | None = Field(None, json_schema_extra=UNLISTED)
    """How several files are shown. Default: as in the parent, else side by side."""
    agent_name: Name | None = None
    """What the page calls you."""
    activate: bool = True
    """False: publish without switching the page to it."""
    marks: Annotated[list[OpenMark], Field(max_length=50)] | None = None
    """Your own notes, risks and questions on the new version."""
    groups: Annotated[list[GroupInput], Field(max_length=500)] | None = None
    """Of parts, for the page's tree. Default: the parent's."""
    resume: bool = False
    """Take the project over from another agent."""
    source: Annotated[list[Name], ONE_OR_MANY, Field(max_length=MOST_FILES)] = Field(
        default_factory=list, json_schema_extra=UNLISTED
    )
    """Upload ids of the code that made the model, the main file first."""
    build: Build | None = Field(None, json_schema_extra=UNLISTED)
    """Filled in by a client that compiled `source`."""
    autosave: bool = Field(False, json_schema_extra=UNLISTED)
    """From `watch`: unless someone uses this version, the next such one takes its place in the strip."""
    preview: Index | None = Field(None, json_schema_extra=UNLISTED)
    """From `watch`: the proposal that `file` is a preview of."""

    @model_validator(mode="after")
    def _publishes_or_reopens(self) -> Self:
        if self.file and self.version:
            raise ValueError("`version` picks a version to reopen; name a new one with `name`")
        if not self.file and (self.name or self.summary or self.parent or self.replace or self.layout or self.marks):
            raise ValueError("`name`, `summary`, `parent`, `replace`, `layout` and `marks` need a `file`")
        if not self.file and (self.source or self.build or self.autosave or self.preview):
            raise ValueError("`source`, `build`, `autosave` and `preview` need a `file`")
        return self


class Outcome(Message):
    label: str
    state: State
    carry: Carry | None = None
    requirement: Requirement | None = None


class OpenAnswer(Message):
    url: str
    """Give this to the reviewer."""
    project: str
    version: PublishedVersion
    reused: bool
    """No new version was made."""
    active: str
    page_open: bool
    """A page shows this project now."""
    notices: list[Notice]
    marks: list[Outcome] | None = None
    """What became of each live mark on this version."""
    marks_job: str | None = None
    """In place of `marks` while they are still being carried: the job that will give them."""
    diagnostics: list[Diagnostic] | None = None
    """A compiler's warnings and echo() output."""
    next: str


OPERATION = Operation(
    name="open",
    description=(
        "Publish model files as a project's next version, and get the link for the reviewer. The project is made "
        "on first use, and an open page shows the new version by itself. Without `file` it reopens the project."
    ),
    method="POST",
    path="/projects/{project}/versions",
    input=OpenInput,
    answer=OpenAnswer,
    example={"file": ["bracket.step"], "summary": "Wider holes"},
    callers="owner",
    long=True,
    creates_project=True,
)
