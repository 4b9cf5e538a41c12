"""What differs between two versions, and the layout of a deviation map.

Numbers are in the frame and units of the version that is asked about, also those that describe `against`.

A deviation map has the layout of the maps in `meshcue.contract.quality.checks`, with a `DeviationManifest`.
A value is the signed distance at the middle of its cell, positive where this version has more material than
`against`.
"""

from typing import Annotated, Literal

from pydantic import Field

from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.quality.checks import MapPart
from meshcue.contract.shapes.features import FeatureKind

Tolerance = Annotated[float, Field(gt=0, lt=1e100)]
Show = Literal["deviation", "overlay", "side_by_side"]
ChangeKind = Literal["added", "removed", "reshaped", "moved", "part_added", "part_removed"]


class Change(Message):
    kind: ChangeKind
    """Material was `added`, `removed` or both (`reshaped`); the others concern a whole part."""
    text: str | None = None
    part: str
    part_id: int | None = None
    """A removed part has none."""
    file: str | None = None
    """In a version of several files: the one whose frame the numbers are in."""
    point: Point
    """Where the versions are furthest apart; inside a feature of `text`, if this version has one."""
    bounds: Bounds
    area: float
    distance: float
    marks: list[str] = Field(default_factory=list)
    """Those that asked for it."""
    unrequested: bool | None = None


class PartChange(Message):
    part: str
    part_id: int | None = None
    against_part_id: int | None = None
    status: Literal["added", "removed", "moved", "changed", "renamed"]
    was: str | None = None
    """Its earlier name."""
    distance: float | None = None
    """How far its centre moved, whatever its status."""
    angle: float | None = None
    scale: float | None = None
    volume: tuple[float | None, float | None] | None = None
    """Before and after; null where it is absent or not closed."""


class FeatureChange(Message):
    status: Literal["added", "removed", "moved", "changed"]
    kind: FeatureKind
    text: str
    part: str
    id: str | None = None
    against_id: str | None = None
    point: Point | None = None


class Deviation(Message):
    """Of the surface as it is placed or aligned, by area. Positive is more material than
    `against`."""

    min: float
    max: float
    mean: float
    std: float
    rms: float
    p95: float
    """95% of it is nearer than this."""
    tolerance: float
    """As it was given, or else from the noise."""
    within: float
    """The share within `tolerance`, from 0 to 1."""
    coverage: float | None = None
    """The share of the reference that a partial scan covers. The rest counts for nothing."""


class Differences(Message):
    units: str
    max_distance: float
    volume: tuple[float | None, float | None]
    """Before and after; null where a part is not closed."""
    size: tuple[Point, Point]
    """Likewise: the sides of the bounds."""
    changes: list[Change]
    """The deepest first."""
    parts: list[PartChange] | None = None
    features: list[FeatureChange] | None = None
    deviation: Deviation | None = None
    transform: list[list[float]] | None = None
    """With `align`: the rows of the 4 × 4 motion that lays this version on `against`, in this version's frame."""
    note: str | None = None


class DeviationManifest(Message):
    kind: Literal["deviation"] = "deviation"
    unit: str
    """Of all values: the first file's."""
    limit: float
    """The tolerance."""
    reach: float
    """For a legend from `-reach` to `reach`. The deepest values may lie beyond it."""
    parts: list[MapPart]
