import numpy as np
import pytest
from pytest import approx

from meshcue.contract.errors import MeshCueError
from models3d.geometry.fitting import grow
from models3d.geometry.scene import Mesh
from tests.geometry.meshes import sphere
from tests.geometry.segmentation.meshes import arc, as_stl, height_field, lathe

PEG = lathe([(0, 0), (5, 0), (5, 20), (0, 20)], 12)


def scanned(mesh, seed):
    """With 0.02 of noise and 2% of outliers."""
    random = np.random.default_rng(seed)
    vertices = mesh.vertices + random.normal(0, 0.02, mesh.vertices.shape)
    wild = random.random(len(vertices)) < 0.02
    vertices[wild] += random.normal(0, 0.5, (wild.sum(), 3))
    return as_stl(Mesh(vertices, mesh.triangles), seed)


def nearest_triangle(mesh, x, y):
    return int(np.linalg.norm(mesh.vertices[mesh.triangles[:, 0], :2] - (x, y), axis=1).argmin())


def test_an_exact_mesh_gives_its_whole_face():
    found, triangles = grow("cylinder", as_stl(PEG), 30)
    assert found.primitive.radius == approx(5, rel=1e-5)
    assert set(range(24, 48)) <= set(triangles)


def test_another_kind_than_the_surface_is_refused_by_name():
    with pytest.raises(MeshCueError, match="is a cylinder"):
        grow("sphere", as_stl(PEG), 30)


def test_a_noisy_ball_is_fitted_whole():
    ball = sphere(5)
    noisy = Mesh(12 * ball.vertices + np.random.default_rng(0).normal(0, 0.005, ball.vertices.shape), ball.triangles)
    found, triangles = grow("sphere", noisy, 7)
    assert len(triangles) > 0.995 * len(ball.triangles)
    assert (*found.primitive.center, found.primitive.radius) == approx((0, 0, 0, 12), abs=3e-4)


@pytest.mark.parametrize("seed", range(6))
def test_scanned_spheres_on_a_plate_give_their_centre_distance(seed):
    plate = height_field(lambda x, y: np.sqrt(np.maximum(100 - (np.abs(x) - 15) ** 2 - y * y, 16)), 30, 200)
    mesh = scanned(plate, seed)
    left, right = (grow("sphere", mesh, nearest_triangle(plate, x, seed))[0] for x in (-15, 17))
    assert np.linalg.norm(left.primitive.center - right.primitive.center) == approx(30, abs=0.005)
    assert left.primitive.radius == approx(10, abs=0.01)
    flat, triangles = grow("plane", mesh, nearest_triangle(plate, 0, 20))
    assert flat.residual == approx(0.02, rel=0.1)
    assert len(triangles) == approx(0.85 * 0.94 * len(mesh.triangles), rel=0.05)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("kind", "row", "name", "size"),
    [("torus", 15, "minor_radius", 5), ("cylinder", 55, "radius", 8), ("cone", 95, "half_angle", np.arctan(0.5))],
)
def test_a_scanned_surface_stops_at_its_neighbours(kind, row, name, size, seed):
    outline = [
        *arc((13, 5), 5, 270, 180, 30),
        *np.linspace((8, 5.3), (8, 20), 49),
        *np.linspace((7.9, 20.2), (4, 28), 30),
    ]
    found, _ = grow(kind, scanned(lathe(outline, 160), seed), row * 320 + 50)
    assert getattr(found.primitive, name) == approx(size, rel=0.01)
    assert found.residual == approx(0.02, rel=0.15)
