import numpy as np
import pytest
from OCP.BRepPrimAPI import BRepPrimAPI_MakeSphere
from OCP.BRepTools import BRepTools

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.importing import read_model
from models3d.geometry.scene import Mesh
from models3d.geometry.source import Source
from tests.geometry.meshes import alone, box, placed_corners, placement, random_placement, sphere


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
