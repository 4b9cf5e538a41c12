"""What `Mark.anchors` stores: first the place of the mark's label, then anything else that its kind holds."""

from typing import Literal

from meshcue.contract.features import Feature
from meshcue.contract.message import Message, Point


class SurfaceAnchor(Message):
    """The first four fields are the anchor; the rest were derived from it."""

    type: Literal["surface"] = "surface"
    part_id: int
    face: int
    barycentric: Point
    file: str | None = None
    part: str
    point: Point
    normal: Point
    thickness: float | None = None
    feature: Feature | None = None
    triangle: tuple[Point, Point, Point]
