from typing import Self

from pydantic import model_validator

from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.operation import Operation, Paged, PagedInput
from meshcue.contract.shapes.regions import Framed, RegionInput


class QueryInput(PagedInput, RegionInput):
    directions: list[Point] | None = None
    """Cast rays from the points: one direction for all, or one each."""

    @property
    def places(self) -> list[Point]:
        return [self.point] if self.point else self.points or []

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        self.require_one_of("point", "points", "box")
        if self.directions is not None and (self.has_region or len(self.directions) not in (1, len(self.places))):
            raise ValueError("`directions` needs one direction, or one for each of `points`, and no `box` or `radius`")
        return self


class Hit(Message):
    miss: str | None = None
    """Why there is no point."""
    part: str | None = None
    part_id: int | None = None
    face: int | None = None
    barycentric: Point | None = None
    point: Point | None = None
    normal: Point | None = None
    distance: float | None = None


class QueryAnswer(Paged, Framed):
    hits: list[Hit]
    """One for each point or ray, in order; or a region's vertices."""
    count: int
    bounds: Bounds | None = None
    """Of all the vertices in a region."""
    note: str | None = None


OPERATION = Operation(
    name="query",
    description=(
        "Find surface points. `point` or `points`: the nearest to each; with `directions`: where rays hit; "
        "`box`, or `point` and `radius`: the vertices there."
    ),
    method="POST",
    path="/projects/{project}/query",
    input=QueryInput,
    answer=QueryAnswer,
    example={"points": [[12.5, 20, 50], [30, 20, 50]], "directions": [[0, 0, -1]]},
    read_only=True,
    paged=("hits",),
)
