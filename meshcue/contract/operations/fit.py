from typing import Self

from pydantic import model_validator

from meshcue.contract.message import Message, Point
from meshcue.contract.names import Label
from meshcue.contract.operation import Operation
from meshcue.contract.shapes.regions import Framed, RegionInput
from meshcue.contract.shapes.things import ElementKind


class FitInput(RegionInput):
    kind: ElementKind
    mark: Label | None = None
    """In place of `point`."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        self.require_one_of("point", "mark", "box", "points")
        return self


class Element(Message):
    id: str
    """What `measure` takes."""
    kind: ElementKind
    center: Point | None = None
    apex: Point | None = None
    axis: Point | None = None
    normal: Point | None = None
    diameter: float | None = None
    """A torus's is that of its ring."""
    radius: float | None = None
    """A torus's is that of its tube."""
    angle: float | None = None
    """A cone's, included."""


class FitAnswer(Framed):
    element: Element
    residual: float
    """The root mean square distance of the points that were used."""
    form_error: float
    """Their distances from peak to valley."""
    point_count: int
    outliers: int
    """Points that were left out."""


OPERATION = Operation(
    name="fit",
    description=(
        "Fit a shape by least squares, leaving outliers out. It grows from a `point` or `mark` (a line or circle takes "
        "the nearest edge), or uses a `radius` around that, a `box`, or your `points`."
    ),
    method="POST",
    path="/projects/{project}/fit",
    input=FitInput,
    answer=FitAnswer,
    example={"kind": "plane", "point": [5, 5, 10]},
    read_only=True,
)
