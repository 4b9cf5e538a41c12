import numpy as np
import pytest
import trimesh
from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse
from OCP.BRepBuilderAPI import BRepBuilderAPI_NurbsConvert
from OCP.ShapeUpgrade import ShapeUpgrade_ShapeDivideClosed, ShapeUpgrade_UnifySameDomain
from pytest import approx

from meshcue.contract.errors import MeshCueError
from models3d.geometry.edges import edge_at
from models3d.geometry.placements import place_points
from models3d.geometry.scene import Mesh
from tests import cad_builder as cad
from tests.geometry.measuring.scenes import ball, cad_scene, pose, scene_of, tube

PLACEMENT = pose(6, (40, 50, -60), (2, 2, -2))


def placed(*point):
    return place_points(PLACEMENT, np.array(point, float))


@pytest.fixture(scope="module", params=["cad", "mesh"])
def link(request, tmp_path_factory):
    """A 30 x 10 x 4 bar with round ends and a Ø4 hole whose wall is two faces, at twice its size."""
    shape = cad.box(30, 10, 4, (0, -5, 0))
    for x in (0, 30):
        shape = BRepAlgoAPI_Fuse(shape, cad.cylinder(10, 4, (x, 0, 0))).Shape()
    unified = ShapeUpgrade_UnifySameDomain(cad.cut(shape, cad.cylinder(4, 4, (15, 0, 0))))
    unified.Build()
    halved = ShapeUpgrade_ShapeDivideClosed(unified.Shape())
    halved.Perform()
    mesh = cad_scene(tmp_path_factory.mktemp("link"), halved.Result()).meshes[0]
    plain = Mesh(mesh.vertices.astype(np.float32), mesh.triangles)
    return scene_of(mesh if request.param == "cad" else plain, placement=PLACEMENT)


def test_a_rim_in_two_halves_is_one_circle(link):
    edge = edge_at(link, 0, placed(15, 2.2, 4))
    assert (edge.closed, edge.exact) == (True, link.meshes[0].brep is not None)
    assert (edge.curve.radius, edge.length) == approx((4, 8 * np.pi), rel=1e-5)
    assert edge.curve.center == approx(placed(15, 0, 4))


def test_a_line_ends_where_an_arc_begins(link):
    line, arc = edge_at(link, 0, placed(9, 4.9, 4)), edge_at(link, 0, placed(-4.8, 1, 4))
    assert (line.length, arc.length, arc.curve.radius) == approx((60, 10 * np.pi, 10), rel=1e-5)
    assert line.midpoint == approx(placed(15, 5, 4))
    assert arc.midpoint == approx(placed(-5, 0, 4), abs=1e-3)


def test_a_tangent_chain_runs_all_the_way_round(link):
    chain = edge_at(link, 0, placed(9, 4.9, 4), tangent=True)
    assert (chain.closed, chain.curve) == (True, None)
    assert chain.length == approx(120 + 20 * np.pi, rel=1e-9 if chain.exact else 2e-3)


def test_twelve_sides_are_a_circle_and_six_are_lines():
    assert edge_at(scene_of(tube(sides=12)), 0, (3.1, 0.1, 5)).curve.radius == approx(3)
    assert edge_at(scene_of(tube(sides=6)), 0, (2.3, 1.3, 5)).length == approx(3)


def test_a_smooth_part_has_no_edge():
    with pytest.raises(MeshCueError, match="no edge"):
        edge_at(scene_of(ball()), 0, (5, 0, 0))


def test_a_circle_that_was_written_as_a_spline_is_still_one(tmp_path):
    scene = cad_scene(tmp_path, BRepBuilderAPI_NurbsConvert(cad.plate_with_hole()).Shape())
    rim = edge_at(scene, 0, (22.6, 10.3, 6))
    assert (rim.curve.radius, rim.length) == approx((2.5, 5 * np.pi))


@pytest.mark.parametrize("exact", [True, False])
def test_an_edge_is_not_taken_through_a_wall(tmp_path, exact):
    """The floor's edge inside the tray is 1 from the point, and the edge in sight is 2 below it."""
    mesh = cad_scene(tmp_path, cad.cut(cad.box(40, 30, 20), cad.box(38, 28, 20, (1, 1, 2)))).meshes[0]
    scene = scene_of(mesh if exact else Mesh(mesh.vertices, mesh.triangles), placement=PLACEMENT)
    assert edge_at(scene, 0, placed(15, 0, 2)).midpoint == approx(placed(20, 0, 0))
    assert edge_at(scene, 0, placed(15, 1, 3)).midpoint == approx(placed(20, 1, 2))


def test_the_edge_of_a_shell_that_stands_on_the_face_is_taken():
    shells = (trimesh.creation.box(bounds=box) for box in ([[0, 0, 0], [40, 30, 2]], [[10, 10, 2], [16, 14, 9]]))
    both = trimesh.util.concatenate(list(shells))
    scene = scene_of(Mesh(np.array(both.vertices), np.array(both.faces, np.uint32)))
    assert edge_at(scene, 0, (12, 9, 2)).midpoint == approx((13, 10, 2))
