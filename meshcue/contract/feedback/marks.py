"""Marks, and the submissions that carry them to the agent."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from meshcue.contract.approvals import Decision
from meshcue.contract.drawing.views import View
from meshcue.contract.feedback.extents import Arrow, Edge, Measurement, Region, Sketch
from meshcue.contract.feedback.requirements import Requirement
from meshcue.contract.feedback.threads import Carry, Reply, SentReply, State, Topic
from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.names import FileName
from meshcue.contract.operation import Index, Input
from meshcue.contract.shapes.features import Feature

Kind = Literal["pin", "region", "edge", "part", "arrow", "sketch", "measure"]
SubmissionStatus = Literal["waiting", "read", "echoed"]
SubmissionId = Annotated[int, Field(ge=1, lt=2**31)]

# A ray cast in float32 can land this far outside the triangle that it hit.
_BARYCENTRIC_SLACK = 1e-3


class PlaceInput(Input):
    """A place on the surface: an anchor (`part_id`, `face`, `barycentric`) or a `point`."""

    point: Point | None = None
    """[x, y, z] in the file's frame; the nearest surface is taken."""
    part_id: Index | None = None
    """The anchor's part. With `point`: look only on this part."""
    file: FileName | None = None
    """With `point`, in a version of several files: whose frame it is in."""
    face: Index | None = None
    """The anchor's triangle. An anchor needs `version`."""
    barycentric: Point | None = None
    """The anchor's weights of the triangle's three corners."""

    @property
    def has_place(self) -> bool:
        return self.point is not None or self.face is not None

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if self.face is None and self.barycentric is None:
            return self
        if self.point is not None:
            raise ValueError("Give either `point` or an anchor (`face` and `barycentric`), not both")
        if self.face is None or self.barycentric is None:
            raise ValueError("An anchor needs both `face` and `barycentric`")
        if min(self.barycentric) < -_BARYCENTRIC_SLACK or abs(sum(self.barycentric) - 1) > _BARYCENTRIC_SLACK:
            raise ValueError("`barycentric` needs three weights from 0 to 1 that add up to 1")
        return self


class LostMark(Message):
    """A mark without its place: what is left of it on a version where nothing corresponds."""

    label: str
    kind: Kind
    author: str
    by_agent: bool | None = None
    note: str | None = None
    state: State
    version: str
    """The version that its place is given on."""
    made_on: str | None = None
    """Where that is neither `version` nor the one that it was carried from."""
    topic: Topic | None = None
    supersedes: str | None = None
    carry: Carry | None = None
    requirement: Requirement | None = None
    thread: list[Reply] | None = None
    attachment: Download | None = None
    """A reference picture. `mark`, `edit_mark`, `marks` and `read` give it."""


class Mark(LostMark):
    file: str | None = None
    """In a version of several files: the one whose frame the numbers are in."""
    part: str
    part_id: int
    face: int
    barycentric: Point
    point: Point
    normal: Point
    thickness: float | None = None
    """Of the wall behind it."""
    feature: Feature | None = None
    triangle: tuple[Point, Point, Point] | None = None
    """With `geometry`: the corners that `barycentric` weighs."""
    region: Region | None = None
    edge: Edge | None = None
    bounds: Bounds | None = None
    """Of a marked part."""
    arrow: Arrow | None = None
    sketch: Sketch | None = None
    measure: Measurement | None = None
    view: View | None = None
    """With `geometry`: how its author was looking. Its part ids are those of the version that it was made on."""


class MarkAnswer(Message):
    mark: Mark


class TrackedAnswer(Message):
    mark: Mark | LostMark


class Highlight(Message):
    """A place that an echo shows: the feature there or, with `radius`, the surface within that distance."""

    part_id: int
    point: Point
    feature: str | None = None
    radius: float | None = None


class SubmissionBrief(Message):
    id: int
    version: str
    author: str
    status: SubmissionStatus
    go_ahead: bool | None = None
    """True: make the changes without waiting for confirmation. False: the person corrects an echo."""
    answers: int | None = None
    """The submission whose echo this confirms or corrects."""
    unfinished: bool | None = None
    """Sealed by `finish`: the person had not pressed Send."""
    decision: Decision | None = None
    """The person's decision on the version."""
    counts: bool | None = None
    """Whether that decision counts: on a team server, a guest's does not."""


class ProposedValue(Message):
    name: str
    value: Any
    was: Any


class Submission(SubmissionBrief):
    sent: datetime
    note: str | None = None
    echo: str | None = None
    units: str
    marks: list[Mark]
    replies: list[SentReply] | None = None
    """To earlier marks."""
    parameters: list[ProposedValue] | None = None
    """Values that the person proposes."""
