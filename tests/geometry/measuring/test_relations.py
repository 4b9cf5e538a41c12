from dataclasses import replace

import numpy as np
import pytest
import trimesh
from pytest import approx
from scipy.optimize import nnls

from models3d.geometry.measuring import things
from models3d.geometry.measuring.dimensions import dimensions_of
from models3d.geometry.measuring.relations import between
from models3d.geometry.measuring.separation import Sheet, separation
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.placements import place_points
from models3d.geometry.primitives import Circle, Cone, Cylinder, Line, Plane, Sphere, Torus
from models3d.geometry.scene import Mesh, Part, Scene
from tests import cad_builder as cad
from tests.geometry.measuring.scenes import ball, box, cad_scene, mesh_of, pose, scene_of

X, Y, Z = np.eye(3)
ORIGIN = np.zeros(3)


def parts(scene):
    return between(things.part_thing(scene, 0), things.part_thing(scene, 1))


def hull_distance(first, second):
    """The least of |sum of weights * differences| over weights that are positive and add up to one."""
    differences = (first[:, None] - second).reshape(-1, 3).T
    weights = nnls(np.vstack([differences, np.ones(differences.shape[1])]), [0, 0, 0, 1])[0]
    return np.linalg.norm(differences @ weights / weights.sum())


@pytest.mark.parametrize("seed", range(30))
def test_the_separation_of_turned_bars_is_that_of_their_hulls(seed):
    bar, at = box((-9, -1, -0.5), (9, 1, 0.5)), np.random.default_rng(seed).uniform(-4, 4, 3)
    first, second = place_points(pose(seed), bar.vertices), place_points(pose(seed + 50, at), bar.vertices)
    span = separation(Sheet(first, bar.triangles), Sheet(second, bar.triangles))
    assert span.length == approx(hull_distance(first, second), abs=1e-8)


@pytest.mark.parametrize("placement", [pose(), pose(3, (500, 0, -90), (-1, 1, 1))], ids=["plain", "mirrored"])
@pytest.mark.parametrize(
    ("low", "high", "contact", "distance", "volume"),
    [
        ((10.25, 2, 2), (15, 8, 8), "clear", 0.25, None),
        ((10, 2, 2), (15, 8, 8), "touching", 0, None),
        ((9, 2, 2), (15, 8, 8), "overlapping", 0, 36),
        ((2, 2, 2), (4, 4, 4), "overlapping", 0, 8),
    ],
)
def test_parts_are_clear_touching_or_overlapping(placement, low, high, contact, distance, volume):
    relation = parts(scene_of(box(), box(low, high), placement=placement))
    assert (relation.overlap.contact, relation.overlap.volume) == (contact, approx(volume))
    assert relation.least.length == approx(distance)


def test_a_part_in_a_cavity_is_clear_and_one_in_an_open_mesh_is_unknown():
    cavity = trimesh.creation.icosphere(3, 4)
    cavity.invert()
    hollow = mesh_of(trimesh.creation.icosphere(3, 5) + cavity)
    assert parts(scene_of(hollow, ball(3))).overlap.contact == "clear"
    torn = replace(ball(), triangles=ball().triangles[1:])
    assert parts(scene_of(torn, ball(3))).overlap.contact == "unknown"


@pytest.mark.parametrize(
    ("diameter", "contact", "distance", "volume"),
    [(4.99, "clear", 0.005, None), (5, "touching", 0, None), (5.01, "overlapping", 0, np.pi / 4 * (5.01**2 - 25) * 6)],
)
def test_a_cad_pin_in_its_hole_is_judged_on_the_true_surfaces(tmp_path, diameter, contact, distance, volume):
    plate, pin = cad_scene(tmp_path, cad.plate_with_hole(), cad.cylinder(diameter, 10, (0, 0, -2))).meshes
    turned = trimesh.transformations.rotation_matrix(0.1, Z)
    turned[:3, 3] = 20, 10, 0
    whole = pose(5, (7, 8, 9), (1, -1, 1))
    relation = parts(Scene([plate, pin], [Part("", 0, whole), Part("", 1, whole @ turned)]))
    assert (relation.overlap.contact, relation.overlap.volume, relation.exact) == (contact, approx(volume), True)
    assert relation.least.length == approx(distance, abs=1e-9)


@pytest.fixture(params=["cad", "mesh"])
def drilled(request, tmp_path):
    """Finds features of a turned plate with a Ø5 through hole and a Ø8 blind one, 13 apart."""
    placement = pose(8, (30, -20, 5))
    scene = cad_scene(tmp_path, cad.cut(cad.plate_with_hole(), cad.cylinder(8, 3, (32, 15, 3))), placement=placement)
    if request.param == "mesh":
        scene = scene_of(Mesh(scene.meshes[0].vertices, scene.meshes[0].triangles), placement=placement)

    def feature(*point):
        return things.feature_thing(scene, nearest_anchor(scene, place_points(placement, np.array(point)))[0])

    feature.scene, feature.exact = scene, request.param == "cad"
    return feature


def test_holes_give_centre_to_centre_and_wall_to_wall(drilled):
    relation = between(drilled(22.5, 10, 2), drilled(36, 15, 4))
    assert (relation.centers.length, relation.least.length, relation.angle) == approx((13, 6.5, 0), abs=1e-5)
    assert relation.exact == drilled.exact


def test_planes_give_their_gap_or_their_angle_and_a_hole_its_edge_distance(drilled):
    top, bottom, end = drilled(5, 5, 6), drilled(5, 5, 0), drilled(0, 5, 3)
    assert (between(top, bottom).least.length, between(top, bottom).centers.length) == approx((6, 6))
    assert (between(top, end).angle, between(top, end).centers) == (approx(90), None)
    relation = between(end, drilled(22.5, 10, 2))
    assert (relation.centers.length, relation.least.length) == approx((20, 17.5), abs=1e-5)


def test_a_hole_has_its_sizes(drilled):
    sizes = dimensions_of(drilled.scene, drilled(36, 15, 4))
    assert (sizes["diameter"], sizes["radius"], sizes["depth"]) == approx((8, 4, 3), abs=1e-5)


@pytest.mark.parametrize(
    ("first", "second", "least", "centers", "angle"),
    [
        (Sphere(ORIGIN, 2), Sphere(10 * X, 3), 5, 10, None),
        (Sphere(ORIGIN, 2), Sphere(4 * X, 3), 0, 4, None),
        (Cylinder(ORIGIN, Z, 5), Cylinder(X + 9 * Z, Z, 3), 1, 1, 0),
        (Cylinder(ORIGIN, Z, 1), Cylinder(7 * X + 4 * Y, Y, 2), 4, 7, 90),
        (Plane(ORIGIN, Z), Cylinder(7 * Z, X, 2), 5, 7, 0),
        (Plane(ORIGIN, Z), Line(ORIGIN, (X + Z) / 2**0.5), None, None, 45),
        (Circle(ORIGIN, Z, 3), Circle(4 * Z, Z, 6), 5, 4, 0),
        (Torus(ORIGIN, Z, 4, 1), Sphere(3 * Z, 2), 2, 0, None),
        (Cone(ORIGIN, Z, np.pi / 6), Sphere(10 * Z, 1), 4, 0, None),
    ],
)
def test_fitted_elements_measure_as_ideal_shapes(first, second, least, centers, angle):
    for pair in ((first, second), (second, first)):
        relation = between(*map(things.element_thing, pair))
        found = [span and span.length for span in (relation.least, relation.centers)]
        assert [*found, relation.angle] == approx([least, centers, angle], abs=1e-4)


def test_an_element_is_measured_to_the_middle_of_a_large_triangle():
    block = things.part_thing(scene_of(box()), 0)
    assert between(things.element_thing(Sphere(np.array([3.0, 6, 14]), 1)), block).least.length == approx(3)
    assert between(block, things.element_thing(Plane(4 * Z, Z))).least.length == approx(0)
