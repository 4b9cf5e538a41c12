"""The spot of a feature that answers to a spot of its former self, and the wall behind it."""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.departures import normals_of
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import feature_at
from models3d.geometry.fitting import distances
from models3d.geometry.matching import Body
from models3d.geometry.placements import Floats
from models3d.geometry.rays import hits_along
from models3d.geometry.scene import Scene
from models3d.geometry.triangle_search import nearest_weights

_ALIGNED = np.cos(np.radians(35))
_OPPOSITE = np.cos(np.radians(16))
# Of a hole's diameter: how far a coarse facet lies inside its wall.
_FACET = 0.03


def spot_on(
    body: Body, feature: PlacedFeature, former: PlacedFeature, origin: Floats, point: Floats, normal: Floats
) -> tuple[Anchor, float]:
    """The nearest spot to `point` that faces the same way, and its distance. `origin` is where it lay on `former`."""
    triangles = feature.triangles
    corners = body.corners(triangles)
    choices = [normals_of(body, triangles) @ normal > _ALIGNED]
    if feature.kind == former.kind == "hole" and feature.surface and former.surface:
        # A bore and its counterbore face the same way.
        was_bore = abs(distances(former.surface, origin)[0]) < _FACET * former.dimensions["diameter"]
        off = np.abs(distances(feature.surface, corners.reshape(-1, 3))).reshape(-1, 3).max(axis=1)
        is_bore = off < _FACET * feature.dimensions["diameter"]
        choices = [choices[0] & (is_bore == was_bore), *choices, is_bore]
    chosen = next((choice for choice in choices if choice.any()), np.ones(len(triangles), bool))
    return nearest_among(body, triangles[chosen], point)


def nearest_among(body: Body, triangles: NDArray[np.integer], point: Floats) -> tuple[Anchor, float]:
    weights, spots = nearest_weights(body.corners(triangles), np.broadcast_to(point, (len(triangles), 3)))
    gaps = norms(spots - point)
    row = int(gaps.argmin())
    # Just inside its triangle: on a border, the spot would belong to the next face as much as to this one.
    first, second, third = (np.maximum(weights[row], 1e-6) / np.maximum(weights[row], 1e-6).sum()).tolist()
    return Anchor(body.part, int(triangles[row]), (first, second, third)), float(gaps[row])


def has_far_side(scene: Scene, anchor: Anchor, thickness: float) -> bool:
    """Whether the material behind the spot ends in a face that runs alongside its own."""
    place = place_of(scene, anchor)
    normal = np.array(place.normal)
    far = hits_along(scene, anchor.part, np.array(place.point) - 0.9 * thickness * normal, -normal)
    return bool(len(far.faces) and abs(far.normals[0] @ normal) > _OPPOSITE)


def breadth_at(body: Body, anchor: Anchor) -> float:
    """The narrower way across the spot's feature."""
    points = body.corners(feature_at(body.scene, anchor.part, anchor.face).triangles).reshape(-1, 3)
    points = points[:: len(points) // 3000 + 1]
    axes = np.linalg.eigh(np.cov(points.T))[1]
    return float(np.sort(np.ptp(points @ axes, axis=0))[1])
