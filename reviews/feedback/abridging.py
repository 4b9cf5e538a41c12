"""A mark as an agent reads it: without what only serves to draw it."""

import math
from itertools import pairwise
from typing import Any

from meshcue.contract import rounding
from meshcue.contract.feedback.extents import MeasuredThing
from meshcue.contract.feedback.marks import Mark
from meshcue.contract.feedback.sketches import Shape
from meshcue.contract.message import Point

_STROKE_POINTS = 24
# Of a stroke's size: about as much as a hand wavers.
_STROKE_TOLERANCE = 0.01


def abridged(mark: Mark) -> Mark:
    changes: dict[str, Any] = {"triangle": None, "view": None}
    if mark.region:
        changes["region"] = mark.region.model_copy(update={"coverage": None})
    if mark.edge:
        changes["edge"] = mark.edge.model_copy(update={"outline": None})
    if mark.sketch:
        changes["sketch"] = mark.sketch.model_copy(update={"shapes": [_shape(each) for each in mark.sketch.shapes]})
    if mark.measure:
        changes["measure"] = mark.measure.model_copy(update={"a": _thing(mark.measure.a), "b": _thing(mark.measure.b)})
    return mark.model_copy(update=changes)


def _thing(thing: MeasuredThing | None) -> MeasuredThing | None:
    return thing and thing.model_copy(update={"outline": None})


def _shape(shape: Shape) -> Shape:
    if shape.type != "stroke":
        return shape
    points = shape.points
    size = max(math.dist(points[0], point) for point in points)
    strays = {(0, len(points) - 1): _furthest(points, 0, len(points) - 1)}
    while len(strays) < _STROKE_POINTS - 1:
        (first, last), (distance, corner) = max(strays.items(), key=lambda entry: entry[1])
        if distance <= _STROKE_TOLERANCE * size:
            break
        del strays[first, last]
        strays |= {span: _furthest(points, *span) for span in pairwise((first, corner, last))}
    kept = [0, *sorted(last for _, last in strays)]
    return shape.model_copy(update={"points": [rounding.coordinates(points[index], size * 1e5) for index in kept]})


def _furthest(points: list[Point], first: int, last: int) -> tuple[float, int]:
    """The distance and index of the point that strays most from the segment between two others."""
    start, end = points[first], points[last]
    chord = math.dist(start, end)

    def beside(point: Point) -> float:
        near, far = math.dist(start, point), math.dist(end, point)
        along = min(max((near**2 - far**2 + chord**2) / (2 * chord), 0), chord) if chord else 0
        return math.sqrt(max(near**2 - along**2, 0)) if along < chord else far

    return max(((beside(points[index]), index) for index in range(first + 1, last)), default=(0, first))
