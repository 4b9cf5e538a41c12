from dataclasses import replace
from math import pi

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_Transform
from pytest import approx

from models3d.geometry.mass import mass_of
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import box, cut, cylinder, moved, write_iges, write_step
from tests.designs.building import read, write_stl
from tests.designs.solids import polygon
from tests.geometry import meshes


def askew(shape):
    return BRepBuilderAPI_Transform(shape, moved(500, 0, -80, 37, (1, 2, 3)), True).Shape()


def test_cad_is_measured_on_its_true_faces(tmp_path):
    mass = mass_of(read(write_step(tmp_path / "a.step", cut(box(40, 20, 6), cylinder(8, 6, (10, 10, 0))))), 0)
    hole = pi * 16 * 6
    assert (mass.volume, mass.area) == approx((4800 - hole, 2320 - 32 * pi + 48 * pi), rel=1e-9)
    assert mass.center == approx([(4800 * 20 - hole * 10) / (4800 - hole), 10, 3], rel=1e-9)


def test_the_size_is_along_the_parts_own_axes(tmp_path):
    assert mass_of(read(write_stl(tmp_path / "a.stl", askew(box()))), 0).size == approx([30, 20, 10], rel=1e-4)
    assert mass_of(read(write_step(tmp_path / "a.step", askew(cylinder(8, 50)))), 0).size == approx([50, 8, 8])


def test_a_stretched_and_mirrored_part_has_a_positive_volume(tmp_path):
    scene = replace(read(write_stl(tmp_path / "a.stl", box())), parts=[Part("", 0, np.diag([-2.0, 1, 3, 1]))])
    mass = mass_of(scene, 0)
    assert (mass.volume, mass.area) == approx((36_000, 8_000))
    assert (mass.center, mass.size) == (approx([-10, 10, 45]), approx([90, 20, 20]))


def test_only_a_closed_mesh_has_a_volume(tmp_path):
    mesh = read(write_stl(tmp_path / "a.stl", box())).meshes[0]
    unwelded = Mesh(mesh.vertices[mesh.triangles].reshape(-1, 3), np.arange(36, dtype=np.int32).reshape(-1, 3))
    one_flipped = np.vstack([mesh.triangles[:1, ::-1], mesh.triangles[1:]])
    meshes = [unwelded, Mesh(mesh.vertices, mesh.triangles[1:]), Mesh(mesh.vertices, one_flipped)]
    assert [mass_of(Scene([one], [Part("", 0)]), 0).volume for one in meshes] == [approx(6000), None, None]


def test_a_cad_sheet_has_no_volume_and_loose_faces_around_a_space_have_one(tmp_path):
    sheet = mass_of(read(write_step(tmp_path / "a.step", polygon([(0, 0, 5), (4, 0, 5), (4, 3, 5), (0, 3, 5)]))), 0)
    assert (sheet.area, sheet.volume, sheet.center) == (approx(12), None, None)
    assert mass_of(read(write_iges(tmp_path / "a.igs", box())), 0).volume == approx(6000)


def test_a_part_that_is_scaled_alike_all_ways_grows_by_the_square_and_the_cube():
    mass = mass_of(meshes.alone(meshes.box((1, 2, 4)), meshes.placement((-3, 3, 3), (5, 6, 7), (0, 0, 30))), 0)
    assert (mass.volume, mass.area, *mass.size, *mass.center) == approx((8 * 27, 28 * 9, 12, 6, 3, 5, 6, 7))
