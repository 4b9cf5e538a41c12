"""What `Mark.anchors` stores: first the place of the mark's label, then, for any kind but a pin, one of that type."""

from typing import Literal

from meshcue.contract.feedback.extents import Arrow, Edge, Measurement, Region, Sketch, Sort
from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.shapes.features import Feature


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
    thickness_uncertainty: float | None = None
    """From flat triangles standing in for a curved wall."""
    displaced: bool | None = None
    """The marked spot is gone from this version, and this is the nearest that is left."""
    feature: Feature | None = None
    triangle: tuple[Point, Point, Point]


class RegionAnchor(Region):
    type: Literal["region"] = "region"


class EdgeAnchor(Edge):
    """The edge nearest to the mark's place, which lies on a face beside it."""

    type: Literal["edge"] = "edge"


class PartAnchor(Message):
    """The part that the mark's place is on."""

    type: Literal["part"] = "part"
    bounds: Bounds


class ArrowAnchor(Arrow):
    type: Literal["arrow"] = "arrow"


class SketchAnchor(Sketch):
    type: Literal["sketch"] = "sketch"


class ThingAnchor(Message):
    """One end of a measurement, as it is needed to measure again."""

    sort: Sort
    place: SurfaceAnchor
    """In its own file's frame. For a free point or an element: the nearest surface."""
    element: str | None = None
    """An element's kind."""
    numbers: tuple[float, ...] | None = None
    """Of a free point or an element, in the measurement's frame."""


class MeasureAnchor(Measurement):
    type: Literal["measure"] = "measure"
    things: list[ThingAnchor]
    """For `a`, then `b`."""
    uncertainty: float = 0
    """Of `distance`, from flat triangles standing in for curved surfaces."""


Extent = RegionAnchor | EdgeAnchor | PartAnchor | ArrowAnchor | SketchAnchor | MeasureAnchor
