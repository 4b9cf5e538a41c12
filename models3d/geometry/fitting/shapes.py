"""Every primitive as a profile turned about an axis, so that one solver serves all kinds and many fits at once.

A shape is a row of eight numbers: a point of the axis, the axis, and two sizes. Those are the radius alone, a cone's
radius at that point and its half angle, or a torus's two radii. Batches of points are (b, 3, n).
"""

import numpy as np

from models3d.geometry.areas import lengths
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Cone, Cylinder, Kind, Line, Plane, Primitive, Sphere, Torus

FREEDOMS: dict[Kind, int] = {"plane": 3, "line": 4, "circle": 6, "sphere": 4, "cylinder": 5, "cone": 6, "torus": 7}
TINY = 1e-150

Term = Floats | float


def profile(kind: Kind, shapes: Floats, radial: Floats, height: Floats) -> tuple[Floats, Term, Term, Term, Term]:
    """The distance from the shape, then its derivatives by `radial`, by `height` and by the two sizes."""
    first, second = shapes[:, 6:7], shapes[:, 7:8]
    if kind == "plane":
        return height, 0.0, 1.0, 0.0, 0.0
    if kind in ("cylinder", "line"):
        return radial - first, 1.0, 0.0, -1.0, 0.0
    if kind == "cone":
        cosine, sine, beyond = np.cos(second), np.sin(second), radial - first
        return beyond * cosine - height * sine, cosine, -sine, -cosine, -beyond * sine - height * cosine
    beyond = radial if kind == "sphere" else radial - first
    reach = np.sqrt(beyond * beyond + height * height) + TINY
    outward = beyond / reach
    if kind == "sphere":
        return reach - first, outward, height / reach, -1.0, 0.0
    return reach - second, outward, height / reach, -outward, -1.0


def _about_axis(shapes: Floats, points: Floats) -> tuple[Floats, Floats, Floats]:
    offsets = points - shapes[:, :3, None]
    height = np.einsum("bi,bin->bn", shapes[:, 3:6], offsets)
    offsets -= shapes[:, 3:6, None] * height[:, None]
    return offsets, lengths(offsets), height


def gaps(kind: Kind, shapes: Floats, points: Floats) -> Floats:
    """(b, n) distances, positive away from the axis or centre."""
    if kind == "sphere":
        return lengths(points - shapes[:, :3, None]) - shapes[:, 6:7]
    _, radial, height = _about_axis(shapes, points)
    return profile(kind, shapes, radial, height)[0]


def gaps_and_normals(kind: Kind, shapes: Floats, points: Floats) -> tuple[Floats, Floats]:
    if kind == "sphere":
        reach = lengths(offsets := points - shapes[:, :3, None])
        return reach - shapes[:, 6:7], offsets / (reach + TINY)[:, None]
    offsets, radial, height = _about_axis(shapes, points)
    distance, by_radial, by_height, _, _ = profile(kind, shapes, radial, height)
    along = np.broadcast_to(by_height, height.shape)[:, None] * shapes[:, 3:6, None]
    return distance, offsets * (by_radial / (radial + TINY))[:, None] + along


def frames(axes: Floats) -> Floats:
    """(b, 3, 3) rotations whose last rows are the (b, 3) axes."""
    sign = np.copysign(1.0, axes[:, 2])
    mirror = axes.copy()
    mirror[:, 2] += sign
    frame = np.eye(3) - mirror[:, :, None] * (mirror / np.abs(mirror[:, 2:]))[:, None, :]
    frame[:, 2] = axes
    return np.asarray(frame)


def rescaled(kind: Kind, shapes: Floats, scale: Floats, shift: Floats) -> Floats:
    """Multiplied by the (b,) `scale`, then moved by the (b, 3) `shift`."""
    moved = shapes.copy()
    moved[:, :3] = shapes[:, :3] * scale[:, None] + shift
    moved[:, 6 : 7 if kind == "cone" else 8] *= scale[:, None]
    return moved


def normalised(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The points centred and of unit spread, with the scale and shift that bring them back."""
    shift = points.mean(axis=2)
    centred = points - shift[:, :, None]
    scale = np.sqrt(np.einsum("bin,bin->b", centred, centred) / points.shape[2]) + TINY
    return centred / scale[:, None, None], scale, shift


def as_primitive(kind: Kind, shape: Floats) -> Primitive:
    point, axis, first, second = shape[:3].copy(), shape[3:6].copy(), float(shape[6]), float(shape[7])
    match kind:
        case "plane":
            return Plane(point, axis)
        case "line":
            return Line(point, axis)
        case "circle":
            return Circle(point, axis, first)
        case "sphere":
            return Sphere(point, first)
        case "cylinder":
            return Cylinder(point, axis, first)
        case "cone":
            slope = float(np.tan(second)) or TINY
            return Cone(point - axis * first / slope, axis * np.sign(slope), float(np.arctan(abs(slope))))
        case "torus":
            return Torus(point, axis, first, second)


def as_shape(primitive: Primitive) -> Floats:
    match primitive:
        case Plane(point, axis) | Line(point, axis):
            return np.array([*point, *axis, 0, 0], dtype=float)
        case Circle(point, axis, radius) | Cylinder(point, axis, radius):
            return np.array([*point, *axis, radius, 0], dtype=float)
        case Sphere(point, radius):
            return np.array([*point, 0, 0, 1, radius, 0], dtype=float)
        case Cone(point, axis, half_angle):
            return np.array([*point, *axis, 0, half_angle], dtype=float)
        case Torus(point, axis, major_radius, minor_radius):
            return np.array([*point, *axis, major_radius, minor_radius], dtype=float)
