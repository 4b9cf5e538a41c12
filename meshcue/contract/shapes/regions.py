"""What the measuring operations share: where to look, and whose numbers an answer holds."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.names import FileName
from meshcue.contract.operation import VersionInput

MOST_POINTS = 100_000


class FramedInput(VersionInput):
    file: FileName | None = None
    """In a version of several files: use only this one, in its own frame."""


class Framed(Message):
    version: str
    file: str | None = None
    """In a version of several files: the one whose frame the numbers are in."""
    units: str


class RegionInput(FramedInput):
    point: Point | None = None
    points: Annotated[list[Point], Field(min_length=1, max_length=MOST_POINTS)] | None = None
    radius: Annotated[float, Field(gt=0, lt=1e100)] | None = None
    """Take the vertices in this ball around the place."""
    box: Bounds | None = None
    """Take the vertices between two opposite corners."""
    facing: Point | None = None
    """In a ball or box: only surfaces that face this way."""
    within: Annotated[float, Field(ge=0, le=180)] = 30
    """Degrees from `facing`."""
    part: FileName | None = None
    """Only this part, by name or id."""

    @property
    def has_region(self) -> bool:
        return self.box is not None or self.radius is not None

    def require_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"Give one of {', '.join(f'`{name}`' for name in names)}")

    @model_validator(mode="after")
    def _is_one_region(self) -> Self:
        if self.radius is not None and (self.box or self.points):
            raise ValueError("`radius` makes a ball around one place, so it does not go with `box` or `points`")
        if self.facing and not self.has_region:
            raise ValueError("`facing` needs a `box` or a `radius`")
        return self
