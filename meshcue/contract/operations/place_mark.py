from typing import Self

from pydantic import model_validator

from meshcue.contract.feedback.marks import PlaceInput, TrackedAnswer
from meshcue.contract.names import Label
from meshcue.contract.operation import Operation, VersionInput


class PlaceMarkInput(PlaceInput, VersionInput):
    mark: Label

    @model_validator(mode="after")
    def _has_place(self) -> Self:
        if not self.has_place:
            raise ValueError("Give `point`, or an anchor: `part_id`, `face` and `barycentric`")
        return self


OPERATION = Operation(
    name="place_mark",
    description="Put a lost or misplaced mark where it belongs on a later version. People only.",
    method="POST",
    path="/projects/{project}/marks/{mark}/placements",
    input=PlaceMarkInput,
    answer=TrackedAnswer,
    example={"mark": "A", "point": [12.5, 20, 3]},
    callers="people",
)
