"""What a measurement takes at a place."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from meshcue.contract import rounding
from meshcue.contract.feedback.anchors import EdgeAnchor, RegionAnchor
from meshcue.contract.message import Point
from models3d.tasks import pointing, scenes
from models3d.tasks.pointing import Spot

if TYPE_CHECKING:
    from models3d.geometry.edges import Edge

_TRIANGLES_TRIED = 8


@dataclass(frozen=True)
class Snapped:
    sort: str
    point: Point
    name: Point | int
    """What `measure` finds it by: a point, or a triangle of the part."""
    edge: EdgeAnchor | None = None
    region: RegionAnchor | None = None
    center: Point | None = None


def snap(spot: Spot, reach: float, *, tangent: bool | None = None) -> Snapped:
    from models3d.geometry.features.parts import feature_at
    from models3d.geometry.pointing import snapping
    from models3d.geometry.primitives import Circle
    from models3d.geometry.scene_search import scene_search

    scene, place = scenes.warm(spot.artifact), spot.place()
    size = scene_search(scene).size(place.anchor.part)
    here = rounding.coordinates(place.point, size)
    if edge := snapping.edge_if_any(scene, place.anchor.part, here, tangent=bool(tangent)):
        described = pointing.edge_anchor(edge, tangent=tangent)
        if landmark := snapping.landmark_near(edge, here, reach):
            point = rounding.coordinates(landmark[1], size)
            return Snapped(landmark[0], point, point, described)
        point = rounding.coordinates(snapping.nearest_on(edge, here), size)
        if math.dist(point, here) <= reach:
            center = rounding.coordinates(edge.curve.center, size) if isinstance(edge.curve, Circle) else None
            name = _name_of(spot, edge, here, tangent=bool(tangent))
            return Snapped("chain" if tangent else "edge", point, name, described, center=center)
    if not feature_at(scene, place.anchor.part, spot.face).is_bounded:
        return Snapped("surface", here, here)
    return Snapped("feature", here, spot.face, region=pointing.region_at(spot))


def _name_of(spot: Spot, edge: "Edge", here: Point, *, tangent: bool) -> Point | int:
    """The point, unless another part touches there and would be taken for this one."""
    import numpy as np

    from models3d.geometry.anchors import Anchor, place_of
    from models3d.geometry.edges import edge_at
    from models3d.geometry.nearest import closest_points, nearest_anchor

    scene, part = scenes.warm(spot.artifact), spot.part_id - spot.first_part_id
    if len(scene.parts) == 1 or nearest_anchor(scene, here)[0].part == part:
        return here
    along = ((edge.points[:-1] + edge.points[1:]) / 2)[:_TRIANGLES_TRIED]
    for face in dict.fromkeys([spot.face, *closest_points(scene, along, part).faces.tolist()]):
        middle = place_of(scene, Anchor(part, face, (1 / 3, 1 / 3, 1 / 3))).point
        other = edge_at(scene, part, middle, tangent=tangent)
        if np.allclose(other.points.mean(axis=0), edge.points.mean(axis=0), rtol=0, atol=1e-6 * edge.length):
            return int(face)
    return here
