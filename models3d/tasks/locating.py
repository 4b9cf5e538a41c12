"""From an anchor or a loose point to an exact place on the surface."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from meshcue.contract import rounding
from meshcue.contract.message import Point
from meshcue.contract.shapes.features import Feature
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
    thickness: float | None = None
    thickness_uncertainty: float | None = None
    feature: Feature | None = None
    runs: list[int] | None = None
    """The feature's triangles, on request."""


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


def examined(artifact: str, locate: Callable[[], Located], first_part_id: int, *, triangles: bool = False) -> Located:
    """The place with its wall and feature, or without what could not be worked out: the place matters more."""
    located, scene = locate(), scenes.warm(artifact)
    with _forgiving("The feature"):
        from models3d.geometry.features.describing import describe
        from models3d.geometry.features.parts import feature_at, look_ahead
        from models3d.geometry.pointing.coverage import runs_of

        feature = feature_at(scene, located.part, located.face)
        look_ahead(scene, feature)
        runs = runs_of(feature.triangles) if triangles else None
        located = replace(located, feature=describe(feature, first_part_id), runs=runs)
    return with_thickness(artifact, located)


def with_thickness(artifact: str, located: Located) -> Located:
    scene = scenes.warm(artifact)
    with _forgiving("The thickness"):
        from models3d.geometry.faceting import thickness_error
        from models3d.geometry.rays import thickness_at

        if thickness := thickness_at(scene, located.part, located.point, located.normal):
            ray, is_fitted = (located.point, located.normal), located.feature and located.feature.kind != "freeform"
            doubt = thickness_error(scene, located.part, located.face, ray, thickness, may_be_flat=bool(is_fitted))
            uncertainty = rounding.significant(doubt, 2) or None
            located = replace(located, thickness=rounding.significant(thickness), thickness_uncertainty=uncertainty)
    return located


@contextmanager
def _forgiving(subject: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("%s at a place could not be worked out", subject)


def warm_up(artifact: str) -> None:
    """Loads what the first hover and mark will need, for the part that has the most to load."""
    scene = scenes.warm(artifact)
    largest = max(range(len(scene.parts)), key=lambda index: len(scene.meshes[scene.parts[index].mesh].triangles))
    examined(artifact, partial(at_anchor, artifact, largest, 0, (1 / 3, 1 / 3, 1 / 3)), 0)
