"""Slots with square ends: four flat walls that meet in a ring of inside corners."""

import numpy as np

from models3d.geometry.features.axes import SLACK, parallel
from models3d.geometry.features.feature import Form, Found
from models3d.geometry.features.plain import ring_of_flats
from models3d.geometry.features.survey import Border, Region
from models3d.geometry.primitives import Plane, Vector

# In widths. A squarer opening is a window or a pocket, and one that fills its face is the inside of a box or a tube.
_SHORTEST = 1.5
_NARROWEST_FACE = 2


def square_slot_from(wall: Region) -> Found | None:
    if not isinstance(wall.surface, Plane) or wall.is_crowded:
        return None
    for edge in wall.borders:
        if edge.direction is not None and abs(edge.turn + 90) < 1:
            ring = ring_of_flats(wall, edge, 4)
            if ring and (found := _slot(ring, edge.direction)):
                return found
    return None


def _slot(ring: list[Region], axis: Vector) -> Found | None:
    gaps = [float((ring[index + 2].middle - ring[index].middle) @ _normal(ring[index])) for index in (0, 1)]
    long = int(gaps[1] < gaps[0])
    (width, length), across, along = sorted(gaps), _normal(ring[long]), _normal(ring[1 - long])
    if length < _SHORTEST * (1 - SLACK) * width or width <= 0 or any(wall.is_crowded for wall in ring):
        return None
    rims = [edge for wall in ring for edge in wall.borders if edge.other not in ring]
    floors = {edge.other for edge in rims if edge.other and _is_floor(edge, axis, ring)}
    # Without a flat floor, anything that bends inwards leaves open whether it goes through.
    is_stopped = not floors and any(_bends_inwards(edge) for edge in rims)
    if len(floors) > 1 or is_stopped or not any(_spans(edge, across, _NARROWEST_FACE * width) for edge in rims):
        return None
    axis = _normal(next(iter(floors))) if floors else axis
    heights = np.concatenate([(wall.points - ring[long].middle) @ axis for wall in ring])
    center = ring[long].middle + across * width / 2 + axis * (heights.min() + heights.max()) / 2
    center += along * (float((ring[1 - long].middle - center) @ along) + length / 2)
    form = Form(
        kind="slot",
        dimensions={"width": width, "length": length, "depth": float(np.ptp(heights))},
        center=center,
        axis=axis,
        directed=bool(floors),
        direction=along,
        through=not floors,
        square_ends=True,
    )
    main = min(ring[long::2], key=lambda wall: wall.triangles[0])
    return Found(form, main.index, frozenset(region.index for region in [*ring, *floors] if region is not main))


def _normal(flat: Region) -> Vector:
    assert isinstance(flat.surface, Plane)
    return flat.surface.normal


def _is_floor(edge: Border, axis: Vector, ring: list[Region]) -> bool:
    """A ledge along one wall is none."""
    floor = edge.other
    if not (floor and isinstance(floor.surface, Plane) and edge.is_concave and parallel(floor.surface.normal, axis)):
        return False
    return all(wall in floor.neighbours for wall in ring)


def _bends_inwards(edge: Border) -> bool:
    return edge.other is None or edge.is_concave or (edge.is_tangent and edge.other.concave)


def _spans(mouth: Border, across: Vector, width: float) -> bool:
    """Whether the face that it opens on is that wide, there or beyond a chamfer or a fillet."""
    face = mouth.other
    if face is None or mouth.is_concave:
        return False
    beyond = [edge.other for edge in face.borders if edge.other and abs(edge.turn) < 80] if mouth.turn < 80 else []
    return any(region.width_along(across) >= width for region in [face, *beyond])
