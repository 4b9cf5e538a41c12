"""From an anchor or a loose point to an exact place on the surface."""

import math
from dataclasses import dataclass

from meshcue.contract import rounding
from meshcue.contract.message import Point
from models3d.tasks import scenes


@dataclass(frozen=True)
class Located:
    part: int
    face: int
    barycentric: Point
    point: Point
    normal: Point
    triangle: tuple[Point, Point, Point]
    distance: float
    """From the point that was asked for."""


def at_anchor(artifact: str, part: int, face: int, barycentric: Point, distance: float = 0) -> Located:
    from models3d.geometry.anchors import Anchor, place_of

    scene = scenes.warm(artifact)
    weights = [max(weight, 0) for weight in barycentric]
    barycentric = rounding.coordinates(weight / sum(weights) for weight in weights)
    place = place_of(scene, Anchor(part, face, barycentric))
    placed = scene.parts[part]
    mesh = scene.meshes[placed.mesh]
    corners = mesh.vertices[mesh.triangles[face]] @ placed.placement[:3, :3].T + placed.placement[:3, 3]
    size = max(math.dist(corners[index - 1], corners[index]) for index in range(3))
    first, second, third = (rounding.coordinates(corner, size * 10) for corner in corners)
    point = rounding.coordinates(place.point, size * 10)
    return Located(part, face, barycentric, point, rounding.direction(place.normal), (first, second, third), distance)


def near_point(artifact: str, point: Point, part: int | None) -> Located:
    from models3d.geometry.nearest import nearest_anchor

    anchor, distance = nearest_anchor(scenes.warm(artifact), point, part)
    return at_anchor(artifact, anchor.part, anchor.face, anchor.barycentric, distance)


def warm_up(artifact: str) -> None:
    """Loads what the first mark will need."""
    at_anchor(artifact, 0, 0, (1, 0, 0))
