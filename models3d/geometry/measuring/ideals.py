"""Distances and angles between ideal, unbounded shapes. A point is a sphere without radius."""

import numpy as np

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.fitting import distances, normals_at
from models3d.geometry.fitting.shapes import frames
from models3d.geometry.measuring.separation import Span
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Cone, Cylinder, Line, Plane, Primitive, Sphere, Torus, Vector

Core = Sphere | Line | Plane
"""What a shape is centred on: a point, an axis or a plane."""


def core_of(primitive: Primitive) -> Core:
    match primitive:
        case Plane() | Line():
            return primitive
        case Cylinder(center, axis) | Cone(center, axis) | Torus(center, axis):
            return Line(center, axis)
        case Sphere(center) | Circle(center):
            return Sphere(center, 0)


def centre_of(core: Core) -> Vector:
    return core.center if isinstance(core, Sphere) else core.point


def angle_between(first: Line | Plane, second: Line | Plane) -> float:
    """From 0° for parallel to 90°. An axis is parallel to a plane that it never meets."""
    ours, theirs = (way.axis if isinstance(way, Line) else way.normal for way in (first, second))
    angle = float(np.degrees(np.arctan2(norms(np.cross(ours, theirs)), abs(ours @ theirs))))
    return angle if type(first) is type(second) else 90 - angle


def project(primitive: Primitive, points: Floats) -> Floats:
    """The nearest point of the shape to each of (n, 3)."""
    match primitive:
        case Line(point, axis):
            return point + ((points - point) @ axis)[:, None] * axis
        case Circle(center, axis, radius):
            return center + radius * _outwards(points - center, axis)
        case Cylinder(center, axis, radius):
            return project(Line(center, axis), points) + radius * _outwards(points - center, axis)
        case Sphere(center, radius):
            return center + radius * _outwards(points - center)
        case Torus(center, axis, major_radius, minor_radius):
            middles = project(Circle(center, axis, major_radius), points)
            return middles + minor_radius * _outwards(points - middles)
        case Cone(apex, axis, half_angle):
            slants = np.cos(half_angle) * axis + np.sin(half_angle) * _outwards(points - apex, axis)
            return np.asarray(apex + np.maximum(dots(points - apex, slants), 0)[:, None] * slants)
        case Plane():
            return points - distances(primitive, points)[:, None] * normals_at(primitive, points)


def between_cores(first: Core, second: Core, parallel: float, near: Vector | None = None) -> Span | None:
    """Their common perpendicular; None where a plane meets the other.

    Those within `parallel` degrees are measured at `near`, or else at the centre of the narrower.
    """
    kinds = (Sphere, Line, Plane)
    if kinds.index(type(first)) > kinds.index(type(second)):
        span = between_cores(second, first, parallel, near)
        return span and span.reversed()
    start = centre_of(first) if near is None else project(first, near[None])[0]
    if not isinstance(first, Sphere) and not isinstance(second, Sphere) and angle_between(first, second) > parallel:
        if not isinstance(first, Line) or not isinstance(second, Line):
            return None
        normal = np.cross(first.axis, second.axis)
        start = first.point + first.axis * (np.cross(second.point - first.point, second.axis) @ normal) / (
            normal @ normal
        )
    return Span(start, project(second, start[None])[0])


def between_surfaces(first: Primitive, second: Primitive, parallel: float, near: Vector | None = None) -> Span | None:
    """For points, spheres, lines, cylinders and planes; None for others, and where they cross."""
    if isinstance(first, Circle | Cone | Torus) or isinstance(second, Circle | Cone | Torus):
        return None
    ours, theirs = (shape.radius if isinstance(shape, Sphere | Cylinder) else 0.0 for shape in (first, second))
    if ours < theirs:
        span = between_surfaces(second, first, parallel, near)
        return span and span.reversed()
    wide, narrow = core_of(first), core_of(second)
    span = between_cores(wide, narrow, parallel, near)
    if span is None or not ours:
        return span
    runs_along = isinstance(wide, Line) and isinstance(narrow, Line) and angle_between(wide, narrow) <= parallel
    way = _outwards((span.end - span.start)[None], wide.axis if isinstance(wide, Line) else None)[0]
    if span.length >= ours + theirs:
        return Span(span.start + ours * way, span.end - theirs * way)
    if span.length <= ours - theirs and (runs_along or isinstance(narrow, Sphere)):
        return Span(span.start + ours * way, span.end + theirs * way)
    return None


def _outwards(offsets: Floats, axis: Vector | None = None) -> Floats:
    """Unit vectors away from the axis or the origin. On it any way will do."""
    radial = offsets if axis is None else offsets - (offsets @ axis)[:, None] * axis
    lengths = norms(radial)[:, None]
    anywhere = np.eye(3)[0] if axis is None else frames(axis[None])[0, 0]
    return np.where(lengths > 1e-12 * norms(offsets)[:, None], radial / np.maximum(lengths, 1e-300), anywhere)
