from typing import Annotated, Self

from pydantic import StringConstraints, model_validator

from meshcue.contract.drawing.pictures import ViewInput
from meshcue.contract.message import Message, Point
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.shapes.features import Feature


class PickInput(ViewInput):
    pixel: tuple[float, float]
    """[x, y] from the top left."""
    picture: Annotated[str, StringConstraints(pattern="^[0-9a-f]{16}$")] | None = None
    """Its id from `render`, in place of the view fields."""

    @model_validator(mode="after")
    def _names_one_picture(self) -> Self:
        repeated = [name for name in ViewInput.model_fields.keys() - VersionInput.model_fields if getattr(self, name)]
        if self.picture and repeated:
            raise ValueError(f"`picture` already says what is shown, so leave out {', '.join(sorted(repeated))}")
        return self


class PickAnswer(Message):
    version: str
    hit: bool
    """False where the pixel shows only background."""
    file: str | None = None
    part: str | None = None
    part_id: int | None = None
    point: Point | None = None
    normal: Point | None = None
    cut: bool | None = None
    """The pixel shows a section's cap: the point is inside the part, and has no anchor."""
    face: int | None = None
    barycentric: Point | None = None
    thickness: float | None = None
    feature: Feature | None = None


OPERATION = Operation(
    name="pick",
    description="Get the part, point and feature at a pixel of a `render` picture.",
    method="POST",
    path="/projects/{project}/picks",
    input=PickInput,
    answer=PickAnswer,
    example={"view": "top", "pixel": [512, 384]},
    read_only=True,
)
