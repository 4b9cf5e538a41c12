from typing import Literal

from meshcue.contract.message import Message, Point
from meshcue.contract.operation import Operation
from meshcue.contract.shapes.regions import Framed, FramedInput
from meshcue.contract.shapes.things import ThingKind, ThingText


class MeasureInput(FramedInput):
    a: ThingText
    """A mark `A`, a part's name or id, the `id` of a feature or a fit, or a free point `1,2,3`.
    Put `surface:`, `edge:`, `chain:` (tangent edges) or `feature:` before a point or mark for the one there."""
    b: ThingText | None = None
    """Likewise. Without it, `a`'s own sizes are given."""


class Measured(Message):
    """What a text was taken to mean."""

    kind: ThingKind
    text: str | None = None
    id: str | None = None
    """Of the feature."""
    part: str | None = None
    part_id: int | None = None
    point: Point | None = None
    """An edge's is its midpoint."""
    center: Point | None = None
    axis: Point | None = None
    normal: Point | None = None
    ends: tuple[Point, Point] | None = None


class MeasureAnswer(Framed):
    a: Measured
    b: Measured | None = None
    distance: float | None = None
    """The least: wall to wall, or the clearance of two parts."""
    delta: Point | None = None
    """Its X, Y and Z components, from `a` to `b`."""
    points: tuple[Point, Point] | None = None
    center_distance: float | None = None
    """Between centres, axes or parallel planes, taken square to them and as if they had no ends."""
    center_delta: Point | None = None
    center_points: tuple[Point, Point] | None = None
    angle: float | None = None
    """Between axes or planes, from 0 for parallel to 90. Of one cone: the included angle."""
    contact: Literal["clear", "touching", "overlapping", "unknown"] | None = None
    overlap_volume: float | None = None
    length: float | None = None
    width: float | None = None
    height: float | None = None
    diameter: float | None = None
    radius: float | None = None
    depth: float | None = None
    size: float | None = None
    across_flats: float | None = None
    area: float | None = None
    thickness: float | None = None
    volume: float | None = None
    exact: bool
    """From CAD surfaces or given numbers, not from triangles or a fit."""
    note: str | None = None


OPERATION = Operation(
    name="measure",
    description=(
        "Measure one thing's sizes, or the distance and angle between two. Two parts give their clearance or overlap."
    ),
    method="POST",
    path="/projects/{project}/measure",
    input=MeasureInput,
    answer=MeasureAnswer,
    example={"a": "feature:A", "b": "lid"},
    read_only=True,
)
