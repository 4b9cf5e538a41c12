import numpy as np
import pytest
import trimesh
from pytest import approx

from benchmarks.meshes import lumpy_torus
from meshcue.contract.errors import MeshCueError
from models3d.geometry.nearest import closest_points
from models3d.geometry.rays import cast, hits_along, thickness_at, unit_vectors
from models3d.geometry.scene import Mesh, Part, Scene
from tests import cad_builder
from tests.geometry.brep.measures import corners
from tests.geometry.measuring.scenes import ball, box, cad_scene, mesh_of, pose, scene_of
from tests.geometry.meshes import alone, placement


def crowd(seed, count=90):
    """Instances that are turned, mirrored, scaled and stretched."""
    random = np.random.default_rng(seed)
    scales = [(1, 1, 1), (-2, 2, 2), (1, 3, 0.5)]
    placements = [pose(index, random.uniform(-40, 40, 3), scales[index % 3]) for index in range(count)]
    return Scene([box(), ball(detail=1)], [Part("", index % 2, place) for index, place in enumerate(placements)])


def all_corners(scene):
    return np.concatenate([corners(scene, part) for part in scene.parts])


def brute_ray(triangles, origin, way):
    a, b, c = triangles.transpose(1, 0, 2)
    systems = np.stack([b - a, c - a, np.broadcast_to(-way, a.shape)], axis=2)
    u, v, t = np.linalg.solve(systems, (origin - a)[..., None])[..., 0].T
    return t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0)].min(initial=np.inf)


@pytest.mark.parametrize("scene", [crowd(1), scene_of(ball(30, 5), placement=pose(2))], ids=["crowd", "clusters"])
def test_rays_and_closest_points_agree_with_brute_force(scene):
    random = np.random.default_rng(3)
    points, ways = random.uniform(-35, 35, (25, 3)), trimesh.unitize(random.normal(size=(25, 3)))
    triangles = all_corners(scene)
    expected = [brute_ray(triangles, point, way) for point, way in zip(points, ways, strict=True)]
    assert cast(scene, points, ways * 7).distances == approx(expected, abs=1e-9)
    spots = [trimesh.triangles.closest_point(triangles, np.tile(point, (len(triangles), 1))) for point in points]
    expected = np.linalg.norm(spots - points[:, None], axis=2).min(axis=1)
    assert closest_points(scene, points).distances == approx(expected, abs=1e-9)


@pytest.mark.parametrize("radius", [1e-5, 1, 1e6])
def test_no_ray_slips_through_a_vertex_at_any_scale(radius):
    sphere = ball(radius, 4)
    hits = cast(scene_of(sphere), np.zeros_like(sphere.vertices), sphere.vertices)
    assert hits.distances == approx(radius, rel=1e-9)


def test_a_miss_has_no_part_and_a_zero_direction_is_refused():
    assert cast(crowd(1), [[500, 0, 0]], [1, 0, 0]).parts.tolist() == [-1]
    with pytest.raises(MeshCueError, match="no length"):
        cast(crowd(1), [[0, 0, 0]], [0, 0, 0])


def test_thickness_follows_a_mirroring_stretch():
    scene = scene_of(box(), placement=pose(scale=(-2, 1, 0.5)))
    assert thickness_at(scene, 0, (-20, 5, 2.5), (-1, 0, 0)) == approx(20)
    assert thickness_at(scene, 0, (-10, 5, 5), (0, 0, 1)) == approx(5)


def test_thickness_runs_through_overlapping_shells_and_is_unknown_behind_a_sheet():
    shells = [trimesh.creation.box(bounds=[(0, 0, low), (10, 10, high)]) for low, high in ((0, 6), (4, 10))]
    assert thickness_at(scene_of(mesh_of(shells[0] + shells[1])), 0, (3, 4, 10), (0, 0, 1)) == approx(10)
    sheet = Mesh(np.array([[0.0, 0, 0], [9, 0, 0], [0, 9, 0]]), np.array([[0, 1, 2]], np.int32))
    assert thickness_at(scene_of(sheet), 0, (1, 1, 0), (0, 0, 1)) is None


def test_a_cad_wall_is_measured_between_the_true_faces(tmp_path):
    scene = cad_scene(tmp_path, cad_builder.cut(cad_builder.cylinder(20, 9), cad_builder.cylinder(17, 9)))
    for angle in np.linspace(0, 6, 9):
        outwards = np.array([np.cos(angle), np.sin(angle), 0])
        assert thickness_at(scene, 0, outwards * 10 + (0, 0, 4), outwards) == approx(1.5, abs=1e-8)
        assert thickness_at(scene, 0, outwards * 8.5 + (0, 0, 4), -outwards) == approx(1.5, abs=1e-8)


def test_a_mesh_that_is_inside_out_gives_its_wall_and_not_the_gap_beside_it():
    walls = [trimesh.creation.box(bounds=[(0, 0, low), (10, 10, low + 2)]) for low in (0, 9)]
    inverted = walls[0] + walls[1]
    inverted.invert()
    assert thickness_at(scene_of(mesh_of(inverted)), 0, (3, 4, 2), (0, 0, -1)) == approx(2)


@pytest.mark.parametrize("seed", range(6))
def test_a_closed_mesh_with_mixed_winding_gives_its_wall(seed):
    block = box(high=(10, 10, 2))
    flipped = np.random.default_rng(seed).random((12, 1)) < 0.5
    scene = scene_of(Mesh(block.vertices, np.where(flipped, block.triangles[:, ::-1], block.triangles)))
    place = closest_points(scene, (3, 4, 2))
    assert thickness_at(scene, 0, place.points[0], place.normals[0]) == approx(2)


def test_every_hit_along_a_ray_is_found_in_order_on_a_large_mirrored_mesh():
    vertices, triangles = lumpy_torus(30_000)
    scene = alone(Mesh(vertices, triangles.astype(np.int32)), placement(scale=(-2, 1, 1), move=(500, 0, 0)))
    random, counts = np.random.default_rng(0), set()
    for aim in random.uniform((420, -40, -10), (580, 40, 10), (20, 3)):
        way = unit_vectors(random.normal(size=3) * (1, 1, 0.1))[0]
        start, expected = aim - 300 * way, [0]
        while (hit := cast(scene, start + (expected[-1] + 1e-6) * way, way)).parts[0] >= 0:
            expected.append(expected[-1] + 1e-6 + hit.distances[0])
        assert hits_along(scene, 0, start, way).distances == approx(expected[1:])
        counts.add(len(expected) - 1)
    assert counts >= {2, 4}
