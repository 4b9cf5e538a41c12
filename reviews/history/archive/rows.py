"""What an archive holds of each model, under the model's own field names. A relation is the `id` of another row."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, ConfigDict, Field, model_validator

from meshcue.contract import limits
from meshcue.contract.approvals import Decision
from meshcue.contract.drawing.views import View
from meshcue.contract.errors import MeshCueError, Problem
from meshcue.contract.feedback import marks
from meshcue.contract.feedback.anchors import Extent, SurfaceAnchor
from meshcue.contract.feedback.requirements import Quantity, Unit
from meshcue.contract.feedback.threads import Carry, SentReply, SentState, Topic
from meshcue.contract.files.formats import Units, Up
from meshcue.contract.files.project_archive import Sha256
from meshcue.contract.message import Message, Point
from meshcue.contract.names import FileName, Label, Name, Note, ProjectName, number_of
from meshcue.contract.operation import Index
from meshcue.contract.quality.profiles import BUILT_IN, Overrides
from meshcue.contract.socket import EventKind
from meshcue.contract.sources import Build, Values, is_inner_path
from meshcue.contract.versions import FrameInput
from reviews.projects.groups import StoredGroup


def _label_place_first(anchors: list[SurfaceAnchor | Extent]) -> list[SurfaceAnchor | Extent]:
    if [anchor.type == "surface" for anchor in anchors] not in ([True], [True, False]):
        raise ValueError("a mark has a place on the surface, and at most one extent")
    return anchors


def _plain_name(name: str) -> str:
    if "/" in name:
        raise ValueError("a model file's name has no folders")
    return name


Time = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 2, tzinfo=UTC), le=datetime(9000, 1, 1, tzinfo=UTC))]
Person = Annotated[str, Field(max_length=150)]
# MeshCue adds a line of its own to some replies.
LongNote = Annotated[str, Field(max_length=2 * limits.NOTE_CHARACTERS)]
Number = Annotated[int, Field(ge=1, le=number_of("ZZZZZY"))]
Anchors = Annotated[
    list[Annotated[SurfaceAnchor | Extent, Field(discriminator="type")]], AfterValidator(_label_place_first)
]
# A key names a person or a token of one server, and would name someone else on another.
AuthorKey = Annotated[Literal["", "imported"], BeforeValidator(lambda key: "imported" if key else "")]


class Row(Message):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[int, Field(ge=1)]


class PersonRow(Row):
    name: Person


class ArtifactRow(Row):
    sha256: Sha256
    sidecars: Annotated[dict[FileName, Sha256], Field(max_length=limits.SIDECARS)]
    mesh: Sha256
    """The stored artifact, whose triangles the marks name."""


class ProjectRow(Row):
    title: ProjectName
    active: int
    keep: Index
    frames: dict[Name, FrameInput]
    agent_name: Person
    archived: bool
    created: Time


class VersionRow(Row):
    number: Number
    name: Name
    parent: int | None
    summary: Note
    layout: Literal["side_by_side", "in_place"]
    groups: list[StoredGroup]
    publisher: Person
    published: Time


class VersionFileRow(Row):
    version: int
    position: Annotated[int, Field(ge=0, lt=limits.FILES)]
    name: Annotated[FileName, AfterValidator(_plain_name)]
    artifact: int
    first_part_id: Index
    units: Units
    units_declared: bool
    up: Up


class SourceRow(Row):
    version: int
    main: str
    files: Annotated[dict[FileName, Sha256], Field(min_length=1)]
    build: Build | None

    @model_validator(mode="after")
    def _stays_in_its_folder(self) -> Self:
        """A client writes these paths to its disk."""
        if self.main not in ("", *self.files) or not all(map(is_inner_path, self.files)):
            raise ValueError("a source file's path leads out of its folder")
        return self


class DraftRow(Row):
    version: int
    kind: Literal["save", "replaced", "preview"]


class ProposalRow(Row):
    version: int
    author: int
    values: Values
    submission: int
    preview: int | None
    error: Problem | None


class GateRow(Row):
    profile: str
    """A built-in one. A team's own is its base with its limits."""
    overrides: Overrides
    bed_faces: dict[str, Point]

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.profile and self.profile not in BUILT_IN:
            raise ValueError(f"there is no profile {self.profile}")
        try:
            BUILT_IN["web"].overridden(self.overrides)
        except MeshCueError as error:
            raise ValueError(str(error)) from None
        return self


class FrozenMark(marks.Mark):
    attachment: None = None
    triangle: tuple[Point, Point, Point]


class SubmissionRow(Row):
    number: Number
    version: int
    author: int
    author_name: Person
    note: Note
    frozen_marks: list[FrozenMark]
    frozen_replies: list[SentReply]
    go_ahead: bool
    answers: int | None
    unfinished: bool
    status: marks.SubmissionStatus
    echo: Note
    echo_regions: list[marks.Highlight]
    echo_answered: bool
    sent: Time
    read_at: Time | None


class Picture(Message):
    name: FileName
    sha256: Sha256
    media_type: Literal["image/png", "image/jpeg", "image/webp"]


class Stated(Message):
    quantity: Quantity
    target: float | None = None
    min: float | None = None
    max: float | None = None
    unit: Unit | None = None
    proposed: bool | None = None


class MarkRow(Row):
    number: Number
    version: int
    kind: marks.Kind
    note: Note
    anchors: Anchors
    view: View | None
    attachment: Picture | None
    topic: Literal["", Topic]
    requirement: Stated | None
    supersedes: int | None
    state: SentState
    verified_on: int | None
    author: int | None
    author_key: AuthorKey
    author_name: Person
    submission: int | None
    created: Time


class ReplyRow(Row):
    mark: int
    author: int | None
    author_key: AuthorKey
    author_name: Person
    text: LongNote
    state: Literal["", SentState]
    version: int | None
    submission: int | None
    retracted: bool
    created: Time


class PlacementRow(Row):
    mark: int
    version: int
    anchors: Anchors | None
    carry: Carry
    by_hand: bool


class ApprovalRow(Row):
    version: int
    author: int
    author_name: Person
    decision: Decision
    note: Note
    content: Sha256
    open_marks: list[Label]
    unmet_requirements: list[Label]
    submission: int | None
    created: Time


class EventRow(Row):
    number: Annotated[int, Field(ge=1, lt=2**30)]
    kind: EventKind
    actor: Person
    details: dict[Name, bool | Index | LongNote]
    created: Time


class Records(Message):
    """Each list is in the order in which its rows were made."""

    model_config = ConfigDict(extra="forbid")

    projects: Annotated[list[ProjectRow], Field(min_length=1, max_length=1)]
    people: list[PersonRow]
    artifacts: list[ArtifactRow]
    versions: Annotated[list[VersionRow], Field(min_length=1)]
    files: list[VersionFileRow]
    sources: list[SourceRow]
    drafts: list[DraftRow]
    gates: list[GateRow]
    submissions: list[SubmissionRow]
    proposals: list[ProposalRow]
    marks: list[MarkRow]
    replies: list[ReplyRow]
    placements: list[PlacementRow]
    approvals: list[ApprovalRow]
    events: list[EventRow]

    @property
    def row_count(self) -> int:
        return sum(len(rows) for _, rows in self)

    @property
    def originals(self) -> set[str]:
        """The hashes of the files that people uploaded."""
        models = {sha256 for row in self.artifacts for sha256 in (row.sha256, *row.sidecars.values())}
        return models | {sha256 for row in self.sources for sha256 in row.files.values()}

    @property
    def pictures(self) -> dict[str, str]:
        """Media types, by hash."""
        return {mark.attachment.sha256: mark.attachment.media_type for mark in self.marks if mark.attachment}
