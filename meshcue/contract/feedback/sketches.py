"""What is drawn on a face or a section plane. Points are in the file's frame, and need no surface under them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from meshcue.contract.message import Point
from meshcue.contract.operation import Input

_POINT_COUNTS = {"stroke": range(2, 2_001), "line": range(2, 3), "circle": range(1, 2), "rectangle": range(4, 5)}


class Shape(Input):
    type: Literal["stroke", "line", "circle", "rectangle"]
    points: list[Point]
    """A path, two ends, a centre, or four corners in order."""
    radius: Annotated[float, Field(gt=0, lt=1e100)] | None = None

    @model_validator(mode="after")
    def _has_its_points(self) -> Self:
        if len(self.points) not in _POINT_COUNTS[self.type]:
            raise ValueError("A stroke has 2 to 2,000 points, a line 2, a circle 1 (its centre) and a rectangle 4")
        if (self.type == "circle") != (self.radius is not None):
            raise ValueError("A circle needs `radius`, and no other shape has one")
        return self


class SketchInput(Input):
    shapes: Annotated[list[Shape], Field(min_length=1, max_length=100)]
    normal: Point | None = None
    """Of its plane. Default: the surface's at the mark's place."""
    section: bool | None = None
    """It is drawn on a section plane, not on a face."""
