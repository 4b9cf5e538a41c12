"""Samples and signed distances against brute force."""

import numpy as np
import trimesh
from pytest import approx

from models3d.geometry.comparing.sampling import sample
from models3d.geometry.comparing.skins import Skin
from tests.geometry import meshes
from tests.geometry.comparing.cases import study
from tests.geometry.meshes import alone, placement


def skin_of(scene):
    return Skin(study(scene, scene).new)


def test_the_sign_is_right_beside_sharp_edges_and_corners_of_a_mirrored_part():
    wedge = meshes.prism([(0, 0), (10, 0), (0, 1)], 3)
    skin = skin_of(alone(wedge, placement(scale=(-1, 1, 1))))
    points = np.random.default_rng(0).uniform((-13, -1, -1), (1, 2, 4), (3000, 3))
    triangles, weights, feet = skin.nearest(points)
    x, y, z = points.T
    inside = (x < 0) & (y > 0) & (y - x / 10 < 1) & (z > 0) & (z < 3)
    assert ((((points - feet) * skin.pseudonormals(triangles, weights)).sum(axis=1) < 0) == inside).all()
    brute = trimesh.proximity.closest_point_naive(trimesh.Trimesh(skin.vertices, skin.triangles), points)[1]
    assert np.linalg.norm(points - feet, axis=1) == approx(brute)


def test_samples_stand_for_the_area_and_leave_no_gap_on_slivers():
    skin = skin_of(alone(meshes.cylinder(1, 100, 64)))
    samples = sample(skin, 20_000)
    assert samples.areas.sum() == approx(skin.areas.sum())
    assert np.diff(np.sort(samples.points[:, 2])).max() < 1.5
    assert len(samples.areas) < 40_000
