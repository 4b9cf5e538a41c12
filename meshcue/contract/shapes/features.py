"""What a place on a surface is part of. Lengths are in the file's units, and angles in degrees."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from meshcue.contract.message import Message, Point

FeatureKind = Literal[
    "hole", "slot", "boss", "fillet", "chamfer", "cylinder", "cone", "sphere", "torus", "plane", "freeform"
]
"""The most informative first."""
FeatureId = Annotated[str, Field(pattern=r"^[0-9]{1,9}:[0-9]{1,9}$")]
"""`PART_ID:TRIANGLE`, with any triangle of the feature. It holds in one version."""


def split_id(feature_id: str) -> tuple[int, int]:
    part_id, triangle = feature_id.split(":")
    return int(part_id), int(triangle)


class Counterbore(Message):
    diameter: float
    depth: float


class Countersink(Message):
    diameter: float
    angle: float
    """Included."""


class Feature(Message):
    id: str
    kind: FeatureKind
    text: str
    diameter: float | None = None
    radius: float | None = None
    width: float | None = None
    length: float | None = None
    """A slot's is overall; a chamfer's is its longer leg."""
    depth: float | None = None
    """From the mouth; to the shoulder of a drill point."""
    height: float | None = None
    size: float | None = None
    """A chamfer's shorter leg."""
    angle: float | None = None
    """A cone's is included."""
    across_flats: float | None = None
    through: bool | None = None
    one_round_end: bool | None = None
    """A slot whose other end is open or square."""
    concave: bool | None = None
    counterbore: Counterbore | None = None
    countersink: Countersink | None = None
    chamfer: float | None = None
    """Of a hole's mouth."""
    back_counterbore: Counterbore | None = None
    back_countersink: Countersink | None = None
    back_chamfer: float | None = None
    point_angle: float | None = None
    """Of a blind hole's conical bottom."""
    center: Point | None = None
    axis: Point | None = None
    """Out of a hole's or slot's mouth, and up a boss."""
    direction: Point | None = None
    """Along a slot."""
    normal: Point | None = None
    exact: bool
    """Read from CAD surfaces, not fitted to a mesh."""
    residual: float | None = None
    hint: str | None = None
    """A standard size that the diameter matches. It is a guess at the intent."""


class EqualFeature(Message):
    id: str
    center: Point | None = None


class ListedFeature(Feature):
    """One feature, or equal ones of a part: the fields are then those of the first."""

    part_id: int
    count: int
    members: list[EqualFeature] | None = None
    """Of a very large pattern, only the first."""


def rank(feature: Feature) -> int:
    """Lower for what says more about a part."""
    return get_args(FeatureKind).index("boss" if feature.across_flats else feature.kind)
