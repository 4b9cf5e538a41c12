from dataclasses import replace

import numpy as np
import pytest
from OCP.BRepPrimAPI import BRepPrimAPI_MakeSphere
from OCP.BRepTools import BRepTools

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.features.parts import feature_at
from models3d.geometry.importing import read_model
from models3d.geometry.nearest import closest_points, true_nearest
from models3d.geometry.rays import thickness_at
from models3d.geometry.regions import Region, vertices_in
from models3d.geometry.scene import Mesh
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry.meshes import alone, box, placed_corners, placement, random_placement, sphere, unwelded


@pytest.mark.parametrize("seed", range(10))
def test_place_is_on_the_placed_triangle_with_an_outward_normal(seed):
    random = np.random.default_rng(seed)
    matrix = random_placement(random)
    matrix[:3, 3] += 5e6
    scene = alone(sphere(1), matrix)
    for face, corners in enumerate(placed_corners(scene, scene.parts[0])):
        weights = random.dirichlet([1, 1, 1])
        place = place_of(scene, Anchor(0, face, tuple(weights)))
        assert np.allclose(place.point, weights @ corners, rtol=0, atol=1e-8)
        assert np.allclose((corners - corners[0]) @ place.normal, 0, atol=1e-8)
        assert np.linalg.norm(place.normal) == pytest.approx(1)
        assert (place.point - matrix[:3, 3]) @ place.normal > 0


def test_triangle_without_area_takes_the_normal_of_the_surface_that_it_lies_on():
    cube = box()
    vertices = np.vstack([cube.vertices, [[1, 0.9, 0.9], [1, 0.8, 0.8]]])
    scene = alone(Mesh(vertices, np.vstack([cube.triangles, [[7, 8, 9]]]).astype(np.int32)))
    assert place_of(scene, Anchor(0, 12, (0, 0.5, 0.5))).normal == (1, 0, 0)


def test_mesh_without_any_area_still_gives_a_unit_normal():
    scene = alone(Mesh(np.ones((1, 3)), np.zeros((1, 3), np.int32)))
    assert place_of(scene, Anchor(0, 0, (1, 0, 0))).normal == (0, 0, 1)


@pytest.mark.parametrize(
    ("anchor", "cause"),
    [
        (Anchor(1, 0, (1, 0, 0)), "no part 1"),
        (Anchor(-1, 0, (1, 0, 0)), "no part -1"),
        (Anchor(0, 12, (1, 0, 0)), "no triangle 12"),
        (Anchor(0, -1, (1, 0, 0)), "no triangle -1"),
        (Anchor(0, 0, (2, -1, 0)), "not on the triangle"),
        (Anchor(0, 0, (0, 0, 0)), "not on the triangle"),
    ],
)
def test_anchor_off_the_model_is_refused(anchor, cause):
    with pytest.raises(MeshCueError, match=cause) as refusal:
        place_of(alone(box()), anchor)
    assert refusal.value.code == Code.INVALID_INPUT


def test_place_on_a_cad_part_lies_on_the_true_face(tmp_path):
    BRepTools.Write_s(BRepPrimAPI_MakeSphere(10).Shape(), str(tmp_path / "ball"))
    (ball,) = read_model(Source("ball.brep", tmp_path / "ball"))[1].meshes
    scene = alone(ball, placement((-2, 2, 2), (5e6, 0, 0)))
    for face in range(0, len(ball.triangles), 37):
        place = place_of(scene, Anchor(0, face, (0.3, 0.3, 0.4)))
        assert np.allclose(np.subtract(place.point, (5e6, 0, 0)), np.multiply(place.normal, 20), rtol=0, atol=1e-6)


@pytest.mark.parametrize("mirror", [1, -1])
def test_normals_point_out_of_a_closed_mesh_that_is_inside_out(mirror):
    ball = sphere(1)
    scene = alone(unwelded(replace(ball, triangles=ball.triangles[:, ::-1].copy())), np.diag([mirror, 1.0, 1, 1]))
    hits = closest_points(scene, (2, 0.1, 0.2))
    place = place_of(scene, hits.anchor(0))
    assert np.dot(place.normal, place.point) > 0.8
    assert hits.normals[0] == pytest.approx(place.normal)
    found = vertices_in(scene, Region(np.array([[-2.0] * 3, [2.0] * 3]), facing=(0, 0, 1)))
    assert len(found.points)
    assert found.points[:, 2].min() > 0


def test_an_open_mesh_keeps_the_side_that_its_winding_gives():
    ball = sphere(1)
    place = place_of(alone(Mesh(ball.vertices, ball.triangles[1:, ::-1].copy())), Anchor(0, 0, (0.3, 0.3, 0.4)))
    assert np.dot(place.normal, place.point) < -0.8


def test_normals_point_out_of_a_reversed_solid(tmp_path):
    path = tmp_path / "plate.brep"
    cad_builder.write_brep(path, cad_builder.plate_with_hole().Reversed())
    scene = read_model(Source(path.name, path, {}))[1]
    anchor = closest_points(scene, (22.4, 10, 3)).anchor(0)
    place = place_of(scene, anchor)
    assert place.normal == pytest.approx((-1, 0, 0), abs=0.15)
    assert true_nearest(scene, anchor, (22.4, 10, 3))[1] == pytest.approx((-1, 0, 0))
    assert thickness_at(scene, 0, (22.5, 10, 3), (-1, 0, 0)) == pytest.approx(17.5)
    assert feature_at(scene, 0, anchor.face).kind == "hole"
