"""What a picture draws of a mark besides its letter."""

import math
from itertools import pairwise

from pydantic import TypeAdapter

from meshcue.contract.drawing.shots import Highlight, Line, Overlay
from meshcue.contract.feedback import anchors as stored
from meshcue.contract.feedback.sketches import Shape
from meshcue.contract.message import Point
from models3d.tasks.sides import Anchors

_EXTENT: TypeAdapter[stored.Extent] = TypeAdapter(stored.Extent)
_CIRCLE_STEPS = 64


def overlay_of(anchors: Anchors) -> Overlay:
    if len(anchors) < 2:
        return Overlay()
    part_id, start = anchors[0]["part_id"], anchors[0]["point"]
    match _EXTENT.validate_python(anchors[1]):
        case stored.RegionAnchor(coverage=coverage):
            return Overlay(highlights=tuple(Highlight(part_id=patch.part_id, patch=patch) for patch in coverage or ()))
        case stored.PartAnchor():
            return Overlay(highlights=(Highlight(part_id=part_id),))
        case stored.ArrowAnchor(to=end):
            return Overlay(lines=(Line(points=(start, end), part_id=part_id, arrow=True),))
        case stored.EdgeAnchor(outline=outline):
            paths = [outline]
        case stored.SketchAnchor(shapes=shapes, normal=normal):
            paths = [_path_of(shape, normal) for shape in shapes]
        case stored.MeasureAnchor() as measured:
            # The centres of two flat faces lie as far apart as the faces do, but inside the material.
            between_centers = measured.center_distance != measured.distance
            ends = (measured.center_points if between_centers else None) or measured.points
            paths = [list(ends or ()), *(thing.outline for thing in (measured.a, measured.b) if thing)]
            if measured.file != anchors[0].get("file"):
                # Its numbers are in the frame of the first file, which is the picture's own.
                part_id = None
    return Overlay(lines=tuple(Line(points=tuple(path), part_id=part_id) for path in paths if path and len(path) > 1))


def _path_of(shape: Shape, normal: Point) -> list[Point]:
    if shape.radius is None:
        return shape.points + shape.points[:1] * (shape.type == "rectangle")
    least = min(range(3), key=lambda axis: abs(normal[axis]))
    first = _across(normal, (least == 0, least == 1, least == 2))
    second = _across(normal, first)
    path = []
    for step in range(_CIRCLE_STEPS + 1):
        angle = math.tau * step / _CIRCLE_STEPS
        along, aside = shape.radius * math.cos(angle), shape.radius * math.sin(angle)
        x, y, z = (c + a * along + b * aside for c, a, b in zip(shape.points[0], first, second, strict=True))
        path.append((x, y, z))
    return path


def _across(a: Point, b: Point) -> Point:
    """The unit vector that is square to both."""
    x, y, z = (a[i] * b[j] - a[j] * b[i] for i, j in pairwise((1, 2, 0, 1)))
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length
