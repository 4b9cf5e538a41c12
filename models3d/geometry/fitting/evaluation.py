"""Distances from a primitive, its normals, and what a placement makes of it."""

import numpy as np

from models3d.geometry.fitting.shapes import as_primitive, as_shape, gaps, gaps_and_normals, rescaled
from models3d.geometry.placements import Floats, keeps_shape, normal_matrix, place_points, squared_scale
from models3d.geometry.primitives import KINDS, Circle, Cone, Cylinder, Line, Plane, Primitive, Sphere, Surface, Vector
from models3d.geometry.scene import Matrix, Points

_ROUNDING = 1e-6


def as_batch(points: Points) -> Floats:
    """(n, 3) points as a batch of one."""
    return np.ascontiguousarray(np.reshape(points, (-1, 3)).T, dtype=np.float64)[None]


def distances(primitive: Primitive, points: Points) -> Floats:
    """(n,): positive on the side that `normals_at` points to, and never negative for a line or a circle."""
    found: Floats = gaps(KINDS[type(primitive)], as_shape(primitive)[None], as_batch(points))[0]
    if isinstance(primitive, Cone):
        offsets = np.reshape(points, (-1, 3)) - primitive.apex
        behind = offsets @ primitive.axis + found * np.sin(primitive.half_angle) < 0
        found[behind] = np.linalg.norm(offsets[behind], axis=1)
    return found


def normals_at(surface: Surface, points: Points) -> Floats:
    """(n, 3) at the nearest places: a plane's own, and otherwise away from the centre, axis or tube's middle."""
    return np.asarray(gaps_and_normals(KINDS[type(surface)], as_shape(surface)[None], as_batch(points))[1][0].T)


def transformed(primitive: Primitive, matrix: Matrix) -> Primitive | None:
    """None where the result is no longer of its kind, as a sphere stretched one way is not."""
    kind, shape, linear = KINDS[type(primitive)], as_shape(primitive), matrix[:3, :3]
    point = place_points(matrix, shape[None, :3])[0]
    axis = _unit((normal_matrix(linear) if isinstance(primitive, Plane | Circle) else linear) @ shape[3:6])
    if axis is None:
        return None
    if isinstance(primitive, Plane | Line):
        return type(primitive)(point, axis)
    if keeps_shape(linear):
        scale = float(np.sqrt(squared_scale(linear)))
    elif isinstance(primitive, Circle | Cylinder | Cone):
        return _stretched(primitive, linear, point, axis)
    else:
        return None
    if isinstance(primitive, Sphere):
        return Sphere(point, primitive.radius * scale)
    placed = rescaled(kind, shape[None], np.array([scale]), np.zeros((1, 3)))[0]
    return as_primitive(kind, np.concatenate([point, axis, placed[6:]]))


def _stretched(primitive: Circle | Cylinder | Cone, linear: Floats, point: Vector, axis: Vector) -> Primitive | None:
    """A stretch along the axis leaves the sections round."""
    section = linear @ (np.eye(3) - np.outer(primitive.axis, primitive.axis))
    tilt = axis @ section
    widest, narrowest, _ = np.linalg.svd(section - np.outer(axis, tilt), compute_uv=False)
    if widest - narrowest >= _ROUNDING * widest:
        return None
    if not isinstance(primitive, Cone):
        return type(primitive)(point, axis, primitive.radius * float(widest))
    if np.linalg.norm(tilt) > _ROUNDING * widest:
        return None
    slope = np.tan(primitive.half_angle) * widest / np.linalg.norm(linear @ primitive.axis)
    return Cone(point, axis, float(np.arctan(slope)))


def _unit(vector: Vector) -> Vector | None:
    length = float(np.linalg.norm(vector))
    return vector / length if length else None
