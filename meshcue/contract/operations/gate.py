from typing import Self

from pydantic import model_validator

from meshcue.contract.message import Message, Point
from meshcue.contract.names import Name
from meshcue.contract.operation import Index, Operation, VersionInput
from meshcue.contract.quality.profiles import Overrides


class GateInput(VersionInput):
    profile: Name | None = None
    """It runs on every publish; `none` stops that."""
    limits: Overrides | None = None
    """As in `validate`. They replace the project's earlier ones."""
    part_id: Index | None = None
    """The part whose bed face to set; without `bed_face`, its lowest side again."""
    bed_face: Point | None = None
    """The outward normal of the side that it is printed on."""

    @model_validator(mode="after")
    def _names_a_side(self) -> Self:
        if self.bed_face and (self.part_id is None or not any(self.bed_face)):
            raise ValueError("`bed_face` is a direction such as [0, 0, -1], and needs `part_id`")
        return self


class BedFace(Message):
    part_id: int
    normal: Point


class GateAnswer(Message):
    profile: str | None = None
    limits: Overrides | None = None
    bed_faces: list[BedFace] | None = None


OPERATION = Operation(
    name="gate",
    description="Set a project's profile, limits or a part's bed face for `validate`.",
    method="POST",
    path="/projects/{project}/gate",
    input=GateInput,
    answer=GateAnswer,
    example={"profile": "print"},
    callers="owner",
    guests=False,
)
