import numpy as np
from pytest import approx

from models3d.geometry.features.patches import UNVISITED
from models3d.geometry.primitives import Sphere
from models3d.geometry.scene import Mesh
from models3d.geometry.segmentation import may_be_exact, segment, segment_around
from tests.geometry.segmentation.meshes import arc, as_stl, census, height_field, lathe


def test_a_neighbourhood_has_the_patches_of_the_whole():
    washer = lathe([(2, 0), (9, 0), (9, 6), (4, 6), (4, 3), (2, 3), (2, 0)], 48)
    vertices = np.concatenate([washer.vertices + np.array([20 * (n % 7), 20 * (n // 7), 0]) for n in range(49)])
    triangles = np.concatenate([washer.triangles + n * len(washer.vertices) for n in range(49)])
    mesh = as_stl(Mesh(vertices, triangles))
    near = segment_around(mesh, len(triangles) - 1)
    assert census(near) == {"plane": 3, "cylinder": 3}
    assert near.of_triangle[0] == UNVISITED
    whole = segment(mesh)
    for patch in near.patches:
        assert np.array_equal(patch.triangles, whole.patches[whole.of_triangle[patch.triangles[0]]].triangles)


def test_a_large_primitive_is_followed_to_its_end():
    mesh = as_stl(lathe(arc((0, 0), 20, -80, 80, 80), 160))
    (patch,) = segment_around(mesh, 9000).patches
    assert isinstance(patch.surface, Sphere)
    assert patch.surface.radius == approx(20, rel=1e-6)
    assert len(patch.triangles) == len(mesh.triangles)


def test_a_scan_is_freeform_and_is_cut_short():
    random = np.random.default_rng(0)
    mesh = as_stl(height_field(lambda x, y: np.sin(x / 5) + random.normal(0, 0.02, x.shape), 40, 200))
    near = segment_around(mesh, 40_100)
    assert near.patches[near.of_triangle[40_100]].surface is None
    assert np.count_nonzero(near.of_triangle != UNVISITED) < 5000


def test_a_smooth_freeform_surface_does_not_pass_for_an_exact_one():
    mesh = as_stl(height_field(lambda x, y: 2 * np.sin(x / 4) * np.cos(y / 3) + np.sin((x + y) / 5), 100, 300))
    places = np.random.default_rng(0).integers(len(mesh.triangles), size=40)
    assert sum(may_be_exact(mesh, int(triangle)) for triangle in places) <= 2


def test_a_neighbourhood_serves_every_triangle_of_its_patch():
    mesh = as_stl(lathe(arc((0, 0), 20, -80, 80, 80), 160))
    assert segment_around(mesh, 9000) is segment_around(mesh, 20_000)
