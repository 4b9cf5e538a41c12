from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from pytest import approx

from models3d.geometry.polylines import without_collinear
from models3d.geometry.scene import Mesh
from models3d.geometry.sections.cutting import frame_of, section
from models3d.geometry.sections.drawings import dxf, svg
from models3d.geometry.sections.refining import refined
from tests import cad_builder
from tests.geometry.measuring.scenes import ball, box, cad_scene, mesh_of, pose, scene_of, tube


def cut(scene, point, normal=(0, 0, 1)):
    return section(scene, frame_of(point, normal))


def polygon_area(radius, sides=48):
    return sides / 2 * radius**2 * np.sin(2 * np.pi / sides)


def soup(mesh):
    corners = mesh.vertices[mesh.triangles].reshape(-1, 3).astype(np.float32)
    return Mesh(corners, np.arange(len(corners), dtype=np.int32).reshape(-1, 3))


@pytest.mark.parametrize("height", [-5, 1.3, 5])
@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("prepare", [lambda mesh: mesh, soup], ids=["welded", "soup"])
def test_a_tube_gives_an_outline_and_a_hole_even_in_its_end_faces(height, mirror, prepare):
    placement = pose(4, (100, -50, 7), (mirror, 1, 1))
    normal = placement[:3, 2]
    outer, hole = cut(scene_of(prepare(tube()), placement=placement), placement[:3, 3] + height * normal, normal)
    assert (outer.area, hole.area) == approx((polygon_area(5), -polygon_area(3)), rel=1e-5)
    assert (len(outer.points), len(hole.points)) == (48, 48)


def test_a_plane_through_vertices_and_edges_closes_its_outline():
    (diagonal,) = cut(scene_of(box()), (0, 0, 0), (1, -1, 0))
    assert (diagonal.area, diagonal.length) == approx((100 * 2**0.5, 20 + 20 * 2**0.5))
    (triangle,) = cut(scene_of(box()), (10, 0, 0), (1, 1, 1))
    assert (triangle.area, len(triangle.points)) == (approx(50 * 3**0.5), 3)


@pytest.mark.parametrize(("point", "normal"), [((0, 0, 11), (0, 0, 1)), ((0, 0, 0), (1, 1, 1)), ((0, 0, 0), (1, 1, 0))])
def test_a_plane_that_misses_or_only_grazes_gives_nothing(point, normal):
    assert cut(scene_of(box()), point, normal) == []


def test_overlapping_shells_count_once_and_an_inside_out_mesh_is_no_hole():
    shells = [trimesh.creation.box(bounds=[(low, 0, 0), (low + 10, 10, 10)]) for low in (0, 6)]
    assert [line.area for line in cut(scene_of(mesh_of(shells[0] + shells[1])), (0, 0, 3))] == approx([160])
    inverted = replace(box(), triangles=box().triangles[:, ::-1])
    assert [line.area for line in cut(scene_of(inverted), (0, 0, 3))] == approx([100])


def test_an_open_mesh_gives_an_open_chain():
    sphere = ball()
    half = replace(sphere, triangles=sphere.triangles[sphere.vertices[sphere.triangles][:, :, 0].min(axis=1) > -1e-9])
    (chain,) = cut(scene_of(half), (0, 0, 0.1))
    assert (chain.closed, chain.area) == (False, 0)
    assert chain.length == approx(5 * np.pi, rel=0.1)


def test_a_cad_plate_falls_in_two_through_its_hole(tmp_path):
    halves = cut(cad_scene(tmp_path, cad_builder.plate_with_hole()), (0, 10, 0), (0, 1, 0))
    assert [half.area for half in halves] == approx([17.5 * 6] * 2, rel=2e-3)


def test_drawings_are_at_true_scale_and_names_stay_text():
    outlines, names = cut(scene_of(box()), (0, 0, 3)), {0: "</title><script>\x01\n0\nEOF"}
    picture = ElementTree.fromstring(svg(outlines, names, "cm"))
    assert float(picture.get("width").removesuffix("mm")) / float(picture.get("viewBox").split()[2]) == approx(10)
    assert [element.tag.partition("}")[2] for element in picture.iter()] == ["svg", "path", "title"]
    lines = dxf(outlines, names, "cm").splitlines()
    records = list(zip(lines[::2], lines[1::2], strict=True))
    assert records.count(("0", "EOF")) == 1
    assert records[records.index(("9", "$INSUNITS")) + 1] == ("70", "5")
    assert {float(value) for code, value in records if code == "10"} == {0, 10}


def test_merging_collinear_points_keeps_a_finely_drawn_circle():
    angles = np.linspace(0, 2 * np.pi, 50_000, endpoint=False)
    kept = without_collinear(np.stack([np.cos(angles), np.sin(angles)], axis=1), 1e-6, closed=True)
    assert len(kept) < 5_000
    assert np.linalg.norm((kept + np.roll(kept, 1, axis=0)) / 2, axis=1).min() >= 1 - 1e-6


@pytest.mark.parametrize(("height", "tilt"), [(0, 0), (3, 0), (3, 0.1), (6, 0)])
def test_a_cad_hole_is_cut_from_its_true_face(tmp_path, height, tilt):
    placement = pose(9, (3, 4, 5), (-1, 1, 1))
    scene = cad_scene(tmp_path, cad_builder.plate_with_hole(), placement=placement)
    frame = frame_of((placement @ (20, 10, height, 1))[:3], placement[:3, :3] @ (np.sin(tilt), 0, np.cos(tilt)))
    outer, hole = refined(scene, frame, section(scene, frame))
    assert (outer.exact, len(outer.points)) == (True, 4)
    assert (outer.area, hole.area) == approx(np.array([800, -6.25 * np.pi]) / np.cos(tilt), rel=2e-4)
