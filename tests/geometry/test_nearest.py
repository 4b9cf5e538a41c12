import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from meshcue.contract.errors import MeshCueError
from models3d.geometry.anchors import place_of
from models3d.geometry.nearest import closest_points, nearest_anchor
from models3d.geometry.scene import Part, Scene
from tests.geometry.meshes import alone, box, placed_corners, placement, random_scene, sphere


def brute_distance(scene, point):
    corners = np.concatenate([placed_corners(scene, part) for part in scene.parts]) - point
    sides = np.roll(corners, -1, axis=1) - corners
    along = (-corners * sides).sum(axis=2) / np.maximum((sides * sides).sum(axis=2), 1e-300)
    to_sides = np.linalg.norm(corners + along.clip(0, 1)[..., None] * sides, axis=2).min()
    normals = np.cross(sides[:, 0], sides[:, 1])
    above = ((np.cross(corners, sides) * normals[:, None]).sum(axis=2) > 1e-20).all(axis=1)
    heights = np.abs((corners[above, 0] * normals[above]).sum(axis=1)) / np.linalg.norm(normals[above], axis=1)
    return heights.min(initial=to_sides)


def assert_matches_brute_force(scene, points, tolerance=1e-10):
    for point in points:
        anchor, distance = nearest_anchor(scene, point)
        assert distance == pytest.approx(brute_distance(scene, point), abs=tolerance)
        assert np.linalg.norm(place_of(scene, anchor).point - point) == pytest.approx(distance, abs=tolerance)


@pytest.mark.parametrize("seed", range(15))
def test_nearest_spot_under_any_placement(seed):
    random = np.random.default_rng(seed)
    assert_matches_brute_force(random_scene(random), random.uniform(-12, 12, (15, 3)))


def test_nearest_spot_on_a_mesh_of_many_clusters():
    random, ball = np.random.default_rng(0), sphere(5)
    shuffled = replace(ball, triangles=random.permutation(ball.triangles))
    assert_matches_brute_force(alone(shuffled, placement((1, -2, 1.5))), random.normal(size=(20, 3)))


@pytest.mark.parametrize("far_vertices", [False, True])
def test_nearest_spot_five_million_units_from_the_origin(far_vertices):
    ball, far = sphere(2), np.array([5e6, -5e6, 5e6])
    scene = alone(replace(ball, vertices=ball.vertices + far)) if far_vertices else alone(ball, placement(-1, far))
    assert_matches_brute_force(scene, far + np.random.default_rng(0).normal(size=(20, 3)), 1e-8)


def test_helper_volume_is_found_only_when_it_is_named():
    scene = Scene([box()], [Part("", 0, placement(move=(9, 0, 0)), role="modifier"), Part("", 0)])
    (anchor, distance), (named, gap) = nearest_anchor(scene, (7, 0, 0)), nearest_anchor(scene, (7, 0, 0), part=0)
    assert (anchor.part, distance, named.part, gap) == pytest.approx((1, 6, 0, 1))


def test_part_scaled_to_nothing_is_a_point():
    assert nearest_anchor(alone(box(), placement(0)), (3, 4, 0))[1] == 5


@pytest.mark.parametrize(("point", "part"), [((0, 0, 0), 1), ((np.nan, 0, 0), None), ((1e300, 0, 0), None)])
def test_impossible_query_is_refused(point, part):
    with pytest.raises(MeshCueError, match=r"no part 1|nowhere near"):
        nearest_anchor(alone(box()), point, part)


def test_search_trees_go_when_their_scene_does():
    scene = alone(box())
    nearest_anchor(scene, (3, 0, 0))
    mesh = weakref.ref(scene.meshes[0])
    del scene
    gc.collect()
    assert mesh() is None


@pytest.mark.parametrize("count", [1_000, 12_000])
def test_many_points_at_once_get_what_a_few_at_a_time_get(count):
    random = np.random.default_rng(0)
    scene, points = alone(sphere(2), placement((1, -2, 1.5))), random.normal(size=(count, 3))
    few = [closest_points(scene, some).distances for some in np.split(points, 20)]
    assert closest_points(scene, points).distances == pytest.approx(np.concatenate(few), abs=1e-12)
