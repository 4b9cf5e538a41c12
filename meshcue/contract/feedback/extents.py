"""What each kind of mark holds besides its place, in its file's frame and units.

A field that says "With `geometry`" is always stored, and is answered only on request.
"""

from typing import Literal

from meshcue.contract.feedback.coverage import Patch
from meshcue.contract.feedback.sketches import Shape
from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.operations.measure import Measured

LengthUnit = Literal["mm", "cm", "m", "in", "ft"]
Sort = Literal["point", "vertex", "midpoint", "center", "surface", "edge", "chain", "feature", "element", "part"]
"""`vertex`, `midpoint` and `center` belong to the edge nearest to a thing's place; a `point` is free."""


class Region(Message):
    by: Literal["feature", "tangent", "spread", "radius", "brush"]
    """How it was chosen. All but `brush` follow from the mark's place."""
    spread: float | None = None
    radius: float | None = None
    area: float
    bounds: Bounds
    part_ids: list[int] | None = None
    """Where it covers more than the mark's own part."""
    coverage: list[Patch] | None = None
    """With `geometry`."""


class Edge(Message):
    shape: Literal["line", "arc", "circle", "curve"]
    tangent: bool | None = None
    """It is a whole chain of tangent edges."""
    length: float
    radius: float | None = None
    center: Point | None = None
    axis: Point | None = None
    ends: tuple[Point, Point] | None = None
    """A closed edge has none."""
    exact: bool
    outline: list[Point] | None = None
    """With `geometry`: its polyline. A closed one repeats its start."""


class Arrow(Message):
    """Move what is at the mark's `point` to `to`."""

    to: Point
    """While the file's units are unspecified, a typed distance is drawn as if they were mm."""
    direction: Point
    distance: float
    unit: LengthUnit | None = None
    """As it was typed. Left out: the file's units."""


class Sketch(Message):
    normal: Point
    section: bool | None = None
    """It is drawn on a section plane, not on a face."""
    shapes: list[Shape]
    """Strokes are simplified, unless with `geometry`."""


class MeasuredThing(Measured):
    sort: Sort
    outline: list[Point] | None = None
    """With `geometry`: an edge's polyline."""


class Measurement(Message):
    """As `measure` answers.

    A requirement's `distance` is judged by `center_distance` where there is one, and its `clearance` by `distance`.
    """

    file: str | None = None
    """In a version of several files: the one whose frame these numbers are in."""
    a: MeasuredThing
    b: MeasuredThing | None = None
    distance: float | None = None
    points: tuple[Point, Point] | None = None
    center_distance: float | None = None
    center_points: tuple[Point, Point] | None = None
    angle: float | None = None
    contact: Literal["clear", "touching", "overlapping", "unknown"] | None = None
    length: float | None = None
    width: float | None = None
    height: float | None = None
    depth: float | None = None
    diameter: float | None = None
    radius: float | None = None
    across_flats: float | None = None
    thickness: float | None = None
    area: float | None = None
    volume: float | None = None
    exact: bool
