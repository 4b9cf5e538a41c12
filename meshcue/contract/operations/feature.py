from typing import Self

from pydantic import model_validator

from meshcue.contract.feedback.marks import PlaceInput
from meshcue.contract.message import Message, Point
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.shapes.features import Feature, FeatureId


class FeatureInput(PlaceInput, VersionInput):
    feature: FeatureId | None = None
    """A feature's id, instead of a place. It needs `version`."""
    triangles: bool = False
    """Also give its triangles."""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.has_place == bool(self.feature):
            raise ValueError("Give one of: `point`, an anchor (`part_id`, `face` and `barycentric`), or `feature`")
        return self


class FeatureAnswer(Message):
    version: str
    file: str | None = None
    part: str
    part_id: int
    point: Point
    normal: Point
    thickness: float | None = None
    feature: Feature | None = None
    triangles: list[int] | None = None
    """Runs in the part's mesh: a first triangle, how many, the next first triangle, and so on."""


OPERATION = Operation(
    name="feature",
    description="Say what is at a place (a hole, slot, fillet and so on), with its dimensions and the wall behind it.",
    method="POST",
    path="/projects/{project}/feature",
    input=FeatureInput,
    answer=FeatureAnswer,
    example={"point": [12.5, 20, 3]},
    read_only=True,
)
