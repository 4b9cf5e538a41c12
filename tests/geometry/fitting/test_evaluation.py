import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from models3d.geometry.fitting import distances, normals_at, transformed
from models3d.geometry.placements import place_points
from models3d.geometry.primitives import Circle, Cone, Cylinder, Line, Plane, Sphere, Torus

ORIGIN, Z = np.zeros(3), np.array([0.0, 0, 1])
PLANE, SPHERE, CYLINDER = Plane(ORIGIN, Z), Sphere(ORIGIN, 6), Cylinder(ORIGIN, Z, 1)
CONE, TORUS = Cone(ORIGIN, Z, np.pi / 4), Torus(ORIGIN, Z, 6, 2)
FROM_3_0_4 = [
    (PLANE, 4),
    (Line(ORIGIN, Z), 3),
    (Circle(ORIGIN, Z, 6), 5),
    (SPHERE, -1),
    (CYLINDER, 2),
    (CONE, -np.sqrt(0.5)),
    (TORUS, 3),
]


@pytest.mark.parametrize(("primitive", "distance"), FROM_3_0_4)
@pytest.mark.parametrize("scale", [1, 2.5, -2.5])
def test_distances_keep_their_sign_through_a_placement(primitive, distance, scale):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([scale * Rotation.random(random_state=1).as_matrix(), [5, 6, 7]])
    point = place_points(matrix, np.array([[3.0, 0, 4]]))
    assert distances(transformed(primitive, matrix), point) == approx([distance * abs(scale)])


def test_behind_a_cone_the_apex_is_nearest():
    assert distances(CONE, np.array([[3.0, 0, -4]])) == approx([5])


@pytest.mark.parametrize("surface", [PLANE, SPHERE, CYLINDER, CONE, TORUS])
def test_going_back_along_the_normal_reaches_the_surface(surface):
    points = np.random.default_rng(0).uniform(1, 9, (50, 3))
    landed = points - distances(surface, points)[:, None] * normals_at(surface, points)
    assert distances(surface, landed) == approx(0, abs=1e-12)


def test_a_stretch_keeps_only_the_shapes_that_stay_round():
    along, across = np.diag([2.0, 2, 4, 1]), np.diag([2.0, 1, 1, 1])
    assert transformed(CYLINDER, along).radius == approx(2)
    assert transformed(CONE, along).half_angle == approx(np.arctan(0.5))
    assert [transformed(shape, along) for shape in (SPHERE, TORUS)] == [None, None]
    assert [transformed(shape, across) for shape in (CYLINDER, CONE)] == [None, None]
    assert transformed(Plane(ORIGIN, np.array([0.6, 0.8, 0])), across).normal == approx([3, 8, 0] / np.sqrt(73))
