"""Elements fitted to a scene, and the numbers by which a caller hands one back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.edges import edge_at
from models3d.geometry.fitting import Fit, Kind, fit, grow, transformed
from models3d.geometry.fitting.shapes import as_primitive, as_shape
from models3d.geometry.placements import Floats, keeps_shape, place_points, squared_scale
from models3d.geometry.primitives import Cone, Primitive, Sphere
from models3d.geometry.rays import unit_vectors
from models3d.geometry.scene import Mesh, Scene

_MOST_POINTS = 50_000


def fit_from(scene: Scene, kind: Kind, anchor: Anchor) -> Fit:
    """A surface grows from the anchor. A line or a circle is fitted to the edge nearest to it."""
    place, part = place_of(scene, anchor), scene.parts[anchor.part]
    if kind in ("line", "circle"):
        return fit(kind, _distinct(edge_at(scene, anchor.part, place.point).points), robust=True)
    mesh, linear = scene.meshes[part.mesh], part.placement[:3, :3]
    if not keeps_shape(linear):
        corners = mesh.triangles[:, ::-1] if np.linalg.det(linear) < 0 else mesh.triangles
        placed = place_points(part.placement, mesh.vertices).astype(mesh.vertices.dtype)
        return grow(kind, Mesh(placed, np.ascontiguousarray(corners)), anchor.face)[0]
    found, scale = grow(kind, mesh, anchor.face)[0], float(np.sqrt(squared_scale(linear)))
    primitive = transformed(found.primitive, part.placement)
    assert primitive
    return replace(found, primitive=primitive, residual=found.residual * scale, form_error=found.form_error * scale)


def fit_over(kind: Kind, points: Floats, normals: Floats | None = None) -> Fit:
    """A very large region is thinned to a seeded sample."""
    if len(points) > _MOST_POINTS:
        rows = np.random.default_rng(0).choice(len(points), _MOST_POINTS, replace=False)
        points, normals = points[rows], None if normals is None else normals[rows]
    return fit(kind, points, normals, robust=True)


def numbers_of(primitive: Primitive) -> tuple[Floats, Floats | None, list[float]]:
    """A point, a direction unless it is a sphere, and its radii or a cone's included angle in degrees."""
    shape = as_shape(primitive)
    sizes = [float(np.degrees(2 * shape[7]))] if isinstance(primitive, Cone) else shape[6:][shape[6:] != 0].tolist()
    return shape[:3], None if isinstance(primitive, Sphere) else shape[3:6], sizes


def primitive_of(kind: Kind, numbers: Sequence[float]) -> Primitive:
    """From `numbers_of`, in one row."""
    point = np.array(numbers[:3], np.float64)
    if kind == "sphere":
        return Sphere(point, numbers[3])
    axis = unit_vectors(numbers[3:6])[0]
    if kind == "cone":
        return Cone(point, axis, float(np.radians(numbers[6] / 2)))
    return as_primitive(kind, np.array([*point, *axis, *numbers[6:], 0, 0]))


def _distinct(points: Floats) -> Floats:
    return points[:-1] if len(points) > 2 and np.array_equal(points[0], points[-1]) else points
