import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.fitting import fit

SIZES = {
    "plane": {},
    "line": {},
    "circle": {"radius": 7},
    "sphere": {"radius": 7},
    "cylinder": {"radius": 7},
    "cone": {"half_angle": np.arctan(0.5)},
    "torus": {"major_radius": 7, "minor_radius": 2},
}


def points_on(kind, random, count=1500, span=2.0):
    """Over `span` radians about Z."""
    turn, along = random.uniform(0, span, count), random.uniform(0, 1.5, count)
    radius, height = {
        "plane": (9 * along, 0 * along),
        "line": (0 * along, 9 * along),
        "circle": (7, 0 * along),
        "sphere": (7 * np.cos(along), 7 * np.sin(along)),
        "cylinder": (7, 9 * along),
        "cone": (4 + 3 * along, 6 * along),
        "torus": (7 + 2 * np.cos(along), 2 * np.sin(along)),
    }[kind]
    return np.stack([radius * np.cos(turn), radius * np.sin(turn), height], axis=1)


def assert_shape(found, kind, rotation, error, scale=1):
    for name, size in SIZES[kind].items():
        assert getattr(found, name) == approx(size * (1 if kind == "cone" else scale), rel=error)
    if kind != "sphere":
        axis = found.normal if kind == "plane" else found.axis
        assert np.linalg.norm(np.cross(axis, rotation.apply([0, 0, 1]))) < error


@pytest.mark.parametrize("kind", SIZES)
@pytest.mark.parametrize("robust", [False, True])
def test_exact_points_give_the_shape_at_any_pose_and_scale(kind, robust):
    for seed in range(8):
        random, rotation = np.random.default_rng(seed), Rotation.random(random_state=seed)
        scale = 10.0 ** (seed - 4)
        points = (rotation.apply(points_on(kind, random, span=1 + 0.75 * seed)) + 1e5) * scale
        found = fit(kind, points, robust=robust)
        assert_shape(found.primitive, kind, rotation, 1e-7, scale)
        assert found.inliers.all()


@pytest.mark.parametrize("kind", SIZES)
def test_outliers_are_left_out(kind):
    for seed in range(8):
        random, rotation = np.random.default_rng(seed), Rotation.random(random_state=seed)
        points = rotation.apply(points_on(kind, random)) + random.normal(0, 0.005, (1500, 3))
        points[:150] += random.normal(0, 4, (150, 3))
        found = fit(kind, points, robust=True)
        assert_shape(found.primitive, kind, rotation, 5e-3)
        assert found.inliers[:150].sum() < 8
        assert found.inliers[150:].mean() > 0.99
        assert found.residual == approx(0.005 * (np.sqrt(2) if kind in ("line", "circle") else 1), rel=0.1)


@pytest.mark.parametrize("height", [0.5, 7, 200])
@pytest.mark.parametrize("top", [5, 3])
@pytest.mark.parametrize("span", [1.5, 5.76])
def test_two_rings_are_enough_for_a_cylinder_or_cone(height, top, span):
    turn = np.linspace(0, span, 12)
    rings = [(radius * np.cos(a), radius * np.sin(a), z) for radius, z in ((5, 0), (top, height)) for a in turn]
    found = fit("cylinder" if top == 5 else "cone", Rotation.random(random_state=3).apply(rings), robust=True)
    if top == 5:
        assert found.primitive.radius == approx(5)
    else:
        assert found.primitive.half_angle == approx(np.arctan(2 / height))


@pytest.mark.parametrize("seed", range(10))
def test_a_noisy_sphere_pair_gives_its_centre_distance(seed):
    random, centres = np.random.default_rng(seed), []
    for offset in (0, 100):
        directions = random.normal(size=(5000, 3))
        directions[:, 2] = np.abs(directions[:, 2])
        points = 12.7 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        points += random.normal(0, 0.02, points.shape) + np.array([offset, 0, 0])
        points[:100] += random.uniform(0, 2, (100, 3))
        centres.append(fit("sphere", points, robust=True).primitive.center)
    assert np.linalg.norm(centres[1] - centres[0]) == approx(100, abs=0.005)


def test_form_error_is_peak_to_valley_and_normals_turn_a_plane():
    points = np.array([(0, 0, 0.1), (10, 0, -0.1), (10, 10, 0.1), (0, 10, -0.1)])
    for side in (1, -1):
        found = fit("plane", points, np.tile([0, 0, side], (4, 1)), robust=False)
        assert (found.residual, found.form_error, found.primitive.normal[2]) == approx((0.1, 0.2, side))


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize(
    ("kind", "actual", "cause"),
    [
        ("plane", "line", "one line"),
        ("circle", "line", "one line"),
        ("sphere", "plane", "flat"),
        ("sphere", "circle", "flat"),
        ("cylinder", "plane", "flat"),
        ("cone", "plane", "flat"),
        ("torus", "plane", "flat"),
        ("cone", "cylinder", "taper"),
        ("torus", "sphere", "sphere"),
        ("torus", "cylinder", "cylinder"),
    ],
)
def test_points_of_a_lesser_shape_are_refused(kind, actual, cause, noise, robust):
    random = np.random.default_rng(0)
    points = Rotation.random(random_state=0).apply(points_on(actual, random)) + random.normal(0, noise, (1500, 3))
    with pytest.raises(MeshCueError, match=cause) as refusal:
        fit(kind, points.astype(np.float32), robust=robust)
    assert refusal.value.code == Code.UNDETERMINED


@pytest.mark.parametrize("kind", SIZES)
@pytest.mark.parametrize("count", [0, 1, 50])
def test_too_few_different_points_are_refused(kind, count):
    with pytest.raises(MeshCueError, match="different points"):
        fit(kind, np.ones((count, 3)), robust=True)


def test_a_short_piece_of_a_thin_torus_is_found_without_normals():
    around, across = np.meshgrid(np.linspace(0, 0.45, 6), np.linspace(0, 1.57, 9))
    radius = 20 + np.cos(across.ravel())
    points = np.stack([radius * np.cos(around.ravel()), radius * np.sin(around.ravel()), np.sin(across.ravel())], 1)
    found = fit("torus", Rotation.random(random_state=2).apply(points), robust=False).primitive
    assert (found.major_radius, found.minor_radius) == approx((20, 1))
