from dataclasses import replace

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold
from pytest import approx

from meshcue.contract.files.materials import Material
from models3d.geometry.checks.geo import self_intersections
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.importing import read_model
from models3d.geometry.scene import Mesh
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry.checks.judging import block, judged, mesh, passes, scene, trips
from tests.geometry.meshes import alone, placement, random_mesh, unwelded

CUBE = mesh(block(20))
TOP = np.flatnonzero((CUBE.vertices[CUBE.triangles][:, :, 2] == 20).all(axis=1))
LIDLESS = replace(CUBE, triangles=np.delete(CUBE.triangles, TOP, axis=0))


@pytest.mark.parametrize("check", [f"GEO-00{number}" for number in range(1, 7)])
def test_sound_solids_pass_whatever_their_seams_and_placement(check):
    hollow = mesh(block(20) - block(10, (5, 5, 5)))
    for model in (unwelded(CUBE), hollow, alone(hollow, placement((-1, 2, 3), (1e6, 0, 0), (10, 20, 30)))):
        assert passes(check, model)


def test_a_shared_edge_or_corner_is_non_manifold_unless_the_file_keeps_the_bodies_apart():
    trips("GEO-001", unwelded(mesh(block(10), block(10, (10, 10, 0)))), (10, 10, 5), (10, 10, 5))
    trips("GEO-001", unwelded(mesh(block(10), block(10, (10, 10, 10)))), (10, 10, 10), (10, 10, 10))
    assert passes("GEO-001", mesh(block(10), block(10, (10, 10, 0))))
    assert passes("GEO-001", LIDLESS)


def test_a_hole_is_found_at_its_rim():
    assert trips("GEO-002", LIDLESS, (0, 0, 20), (20, 20, 20)).value == 1
    sheet = scene(LIDLESS, materials=[Material(double_sided=True)])
    assert [judged("GEO-002", sheet, level).status for level in ("warn", "fail")] == ["info", "fail"]


def test_flipped_faces_and_inside_out_bodies_are_found():
    triangles = CUBE.triangles.copy()
    triangles[TOP] = triangles[TOP, ::-1]
    assert trips("GEO-003", replace(CUBE, triangles=triangles), (0, 0, 20), (20, 20, 20)).value == 1
    assert passes("GEO-001", replace(CUBE, triangles=triangles))
    trips("GEO-003", replace(CUBE, triangles=CUBE.triangles[:, ::-1]), 0, 20)
    two = mesh(block(20), block(5, (30, 0, 0)))
    two.triangles[12:] = two.triangles[12:, ::-1].copy()
    trips("GEO-003", two, (30, 0, 0), (35, 5, 5))


def test_repeated_and_collapsed_triangles_are_counted():
    repeated = replace(CUBE, triangles=np.vstack([CUBE.triangles, np.roll(CUBE.triangles[TOP[:1]], 1, axis=1)]))
    assert trips("GEO-004", repeated, (0, 0, 20), (20, 20, 20)).value == 1
    collapsed = replace(CUBE, triangles=np.vstack([np.array([[0, 0, 1]], np.int32), CUBE.triangles]))
    assert judged("GEO-004", collapsed).value == 1
    assert all(passes(check, collapsed) for check in ("GEO-001", "GEO-002", "GEO-003", "GEO-005", "GEO-006"))


def test_a_surface_that_passes_through_itself_is_found_and_touching_is_not():
    ball = mesh(Manifold.sphere(10, 16))
    ball.vertices[ball.vertices[:, 2].argmax()] = (0.3, 0.2, -15)
    trips("GEO-005", ball, (-4, -4, -10), (4, 4, -8))
    assert passes("GEO-005", mesh(block(20), block(5, (3, 4, 20))))
    assert judged("GEO-005", mesh(block(20), block(5, (3, 4, 18)))).status == "info"


def test_cutting_a_large_mesh_into_cells_loses_and_repeats_no_crossing(monkeypatch):
    balls = mesh(Manifold.sphere(10, 200), Manifold.sphere(9, 200).translate((3, 4, 5)))
    monkeypatch.setattr(self_intersections, "_CELL", 2000)
    in_cells = judged("GEO-005", balls)
    monkeypatch.setattr(self_intersections, "_CELL", len(balls.triangles))
    assert in_cells == judged("GEO-005", balls)
    assert in_cells.value > 500


def test_a_speck_is_loose_unless_it_touches():
    trips("GEO-006", mesh(block(20), block(0.2, (30, 0, 0))), (30, 0, 0), (30.2, 0.2, 0.2))
    assert passes("GEO-006", mesh(block(20), block(0.3, (20, 5, 5)), block(0.3, (20.3, 5, 5))))


def test_a_face_with_a_crossed_outline_is_an_invalid_brep(tmp_path):
    from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace, BRepBuilderAPI_MakePolygon
    from OCP.gp import gp_Pnt

    from models3d.geometry.brep.shapes import to_bytes

    corners = [gp_Pnt(x, y, 20) for x, y in ((0, 0), (20, 20), (20, 0), (0, 15))]
    crossed = BRepBuilderAPI_MakeFace(BRepBuilderAPI_MakePolygon(*corners, True).Wire(), True).Face()
    model = Mesh(CUBE.vertices, CUBE.triangles[TOP], triangle_faces=np.zeros(2, np.int32), brep=to_bytes(crossed))
    trips("GEO-007", model, (0, 0, 20), (20, 20, 20))
    cad_builder.write_step(path := tmp_path / "plate.step", cad_builder.plate_with_hole())
    assert passes("GEO-007", read_model(Source(path.name, path, {}))[1])
    assert judged("GEO-007", CUBE).status == "skip"


@pytest.mark.parametrize("seed", range(10))
def test_bodies_and_volume_agree_with_trimesh_and_manifold(seed):
    random = np.random.default_rng(seed)
    balls = [Manifold.sphere(random.uniform(1, 4), 12).translate(tuple(random.uniform(0, 14, 3))) for _ in range(6)]
    solid = sum(balls[1:], balls[0])
    shells, peer = shells_of(unwelded(mesh(solid))), trimesh.Trimesh(*list(vars(mesh(solid)).values())[:2])
    assert (not len(shells.open_sides)) == peer.is_watertight
    assert shells.body_count == peer.body_count == len(solid.decompose())
    assert shells.volumes.sum() == approx(solid.volume()) == approx(peer.volume)


@pytest.mark.parametrize("seed", range(40))
def test_edges_and_fans_of_random_triangles_agree_with_brute_force(seed):
    shells = shells_of(random_mesh(np.random.default_rng(seed), 16))
    live = [
        corners
        for corners in np.delete(shells.surface.triangles, shells.surface.repeats[0], axis=0).tolist()
        if len(set(corners)) == 3
    ]
    edges = [frozenset(corners) - {corner} for corners in live for corner in corners]
    crowded = {edge for edge in edges if edges.count(edge) > 2}
    assert len(shells.open_sides) == sum(edges.count(edge) == 1 for edge in edges)
    assert len(shells.crowded_sides) == len(crowded)
    pinched = []
    for vertex in sorted({corner for corners in live for corner in corners}.difference(*crowded)):
        fans = []
        for rim in (set(corners) - {vertex} for corners in live if vertex in corners):
            fans = [fan for fan in fans if not fan & rim] + [rim.union(*(fan for fan in fans if fan & rim))]
        pinched += [vertex] * (len(fans) > 1)
    assert shells.pinched_vertices.tolist() == pinched
