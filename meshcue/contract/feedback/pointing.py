"""What `mark` and `edit_mark` take to say where a mark is and what it covers.

- `pin`: a place.
- `region`: a place, for its whole feature; with `tangent`, `spread` or `radius` for another choice; or `coverage`.
- `edge`: a place on a face near the edge; with `tangent` for its chain.
- `part`: `part`, `part_id` or a place.
- `arrow`: a place, and either `to`, or `direction` with `distance` and `unit`. With `distance`, `to` only aims it.
- `sketch`: `sketch`, and a place unless the surface nearest to its first point will do.
- `measure`: `a` and `b` as `measure` takes them. A place, if given, is the label's.
"""

from typing import Annotated, Self

from pydantic import Field, model_validator

from meshcue.contract import limits
from meshcue.contract.drawing.views import View
from meshcue.contract.feedback.coverage import Patch
from meshcue.contract.feedback.extents import LengthUnit
from meshcue.contract.feedback.marks import Kind, PlaceInput
from meshcue.contract.feedback.sketches import SketchInput
from meshcue.contract.message import Point
from meshcue.contract.names import FileName, Name
from meshcue.contract.operation import Input
from meshcue.contract.quality.checks import CheckPlace
from meshcue.contract.schemas import UNLISTED
from meshcue.contract.shapes.things import ThingText

Length = Annotated[float, Field(gt=0, lt=1e100)]

_DESCRIPTIONS = CheckPlace.model_fields.keys() - {"part_id", "point"}
_OWN_FIELDS: dict[Kind, tuple[str, ...]] = {
    "pin": (),
    "edge": ("tangent",),
    "region": ("tangent", "spread", "radius", "coverage"),
    "part": (),
    "arrow": ("to", "direction", "distance", "unit"),
    "sketch": ("sketch",),
    "measure": ("a", "b", "picks"),
}


class ChoiceInput(PlaceInput):
    tangent: bool | None = None
    """Edge, region: the whole tangent chain."""
    spread: Annotated[float, Field(ge=0, le=180)] | None = Field(None, json_schema_extra=UNLISTED)
    """Region: the connected surface whose normal is within so many degrees of that at the place."""
    radius: Length | None = None
    """Region: the connected surface this near. Default: the feature."""

    @model_validator(mode="after")
    def _chooses_one_way(self) -> Self:
        if self.tangent and (self.spread is not None or self.radius):
            raise ValueError("`tangent` does not go with `spread` or `radius`")
        return self


class TakesFinding(Input):
    # A place from `validate` can be given as it is, so what only describes it is dropped.
    @model_validator(mode="before")
    @classmethod
    def _drop_description(cls, given: object) -> object:
        if not isinstance(given, dict) or given.get("part_id") is None:
            return given
        return {name: each for name, each in given.items() if name not in _DESCRIPTIONS}


class PointingInput(ChoiceInput, TakesFinding):
    part: FileName | None = None
    """Name or id. Enough for a part mark."""
    coverage: Annotated[list[Patch], Field(min_length=1, max_length=limits.PARTS)] | None = Field(
        None, json_schema_extra=UNLISTED
    )
    """Region: what a brush painted, on parts of one file."""
    to: Point | None = None
    """Arrow: its tip."""
    direction: Point | None = Field(None, json_schema_extra=UNLISTED)
    distance: Length | None = Field(None, json_schema_extra=UNLISTED)
    unit: LengthUnit | None = Field(None, json_schema_extra=UNLISTED)
    """Of `distance`. Default: the file's."""
    sketch: SketchInput | None = Field(None, json_schema_extra=UNLISTED)
    a: ThingText | None = None
    """Measure: as in `measure`."""
    b: ThingText | None = None
    picks: Annotated[list[PlaceInput], Field(max_length=2)] | None = Field(None, json_schema_extra=UNLISTED)
    """Measure: the anchors at which `a` and `b` were snapped. They tie a vertex, midpoint or centre to its edge."""
    view: View | None = Field(None, json_schema_extra=UNLISTED)
    """How its author was looking at the model."""
    attachment: Name | None = Field(None, json_schema_extra=UNLISTED)
    """A reference picture's upload id: PNG, JPEG or WebP."""
    geometry: bool = Field(False, json_schema_extra=UNLISTED)
    """Answer with what is needed to draw the mark."""

    @property
    def kind_fields(self) -> list[str]:
        """Those given that belong to particular kinds."""
        names = dict.fromkeys(name for own in _OWN_FIELDS.values() for name in own)
        return [name for name in names if getattr(self, name) is not None]

    def fault_as(self, kind: Kind) -> str | None:
        """Why this does not describe a whole mark of that kind."""
        if strangers := [name for name in self.kind_fields if name not in _OWN_FIELDS[kind]]:
            owners = " or ".join(other for other, own in _OWN_FIELDS.items() if strangers[0] in own)
            return f"`{strangers[0]}` needs `kind` {owners}, not {kind}"
        if kind == "sketch":
            return None if self.sketch else "A sketch needs `sketch`, with its `shapes`"
        if kind == "measure":
            return None if self.a else "A measurement needs `a`, and `b` for what lies between two things"
        if self.coverage:
            return "`coverage` is the whole region, so give nothing else" if len(self.kind_fields) > 1 else None
        if kind == "part" and not self.has_place:
            return "A part mark needs `part`, or a place" if self.part is None and self.part_id is None else None
        if not self.has_place:
            return "Give `point`, or an anchor: `part_id`, `face` and `barycentric`"
        if kind == "arrow" and (bool(self.to) == bool(self.direction) or not (self.distance or self.to)):
            return "An arrow needs `to`, or `direction` and `distance`"
        return "`unit` needs `distance`" if self.unit and not self.distance else None
