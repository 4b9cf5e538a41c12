from typing import Literal, Self

from pydantic import model_validator

from meshcue.contract.feedback.extents import Edge, Region
from meshcue.contract.feedback.pointing import ChoiceInput, Length
from meshcue.contract.message import Message, Point
from meshcue.contract.operation import Operation, VersionInput


class PreviewInput(ChoiceInput, VersionInput):
    kind: Literal["region", "edge", "snap"]
    within: Length | None = None
    """Snap: how far from the place a vertex, a midpoint, a centre or an edge may be."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.has_place:
            raise ValueError("Give `point`, or an anchor: `part_id`, `face` and `barycentric`")
        if (self.kind == "snap") != bool(self.within):
            raise ValueError("`kind` snap needs `within`, and no other kind takes it")
        if self.kind != "region" and (self.radius or self.spread is not None):
            raise ValueError("`spread` and `radius` need `kind` region")
        return self


class Snap(Message):
    """The first that is near enough of: a vertex, a line's midpoint, a circle's centre, an edge, the face.

    On a freeform mesh, which has no faces, it is the spot of the surface.
    """

    sort: Literal["vertex", "midpoint", "center", "edge", "chain", "feature", "surface"]
    thing: str
    """For `a` or `b` of `measure` or `mark`, with `version`."""
    file: str | None = None
    """Pass this on too: it is set where files are shown side by side."""
    point: Point
    """Where to show it."""
    center: str | None = None
    """On a round edge: its centre as a thing, since a hole's centre has no surface to point at."""


class PreviewAnswer(Message):
    """With `geometry`, in the frame of the part's file. A snap comes with its edge, or with its face as a region."""

    version: str
    part_id: int
    region: Region | None = None
    edge: Edge | None = None
    snap: Snap | None = None


OPERATION = Operation(
    name="preview",
    description="Show the region or edge that a mark at a place would take, or what a measurement would snap to.",
    method="POST",
    path="/projects/{project}/preview",
    input=PreviewInput,
    answer=PreviewAnswer,
    example={"kind": "edge", "point": [12.5, 20, 3]},
    read_only=True,
)
