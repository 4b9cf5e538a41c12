import numpy as np
import pytest
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakeSphere, BRepPrimAPI_MakeTorus
from OCP.TopLoc import TopLoc_Location
from pytest import approx

from models3d.geometry.brep.faces import project_onto_face
from models3d.geometry.brep.meshing import mesh_shape
from tests import cad_builder as cad


def face_near(mesh, point):
    return int(mesh.triangle_faces[np.linalg.norm(mesh.vertices[mesh.triangles].mean(axis=1) - point, axis=1).argmin()])


def test_a_point_in_a_hole_lands_on_its_wall_and_faces_the_axis():
    mesh = mesh_shape(cad.plate_with_hole(5)).mesh
    near = np.array([20 + 0.6 * 2.4, 10 + 0.8 * 2.4, 2])
    point, normal = project_onto_face(mesh.brep, face_near(mesh, near), near)
    assert point == approx((21.5, 12, 2), abs=1e-9)
    assert normal == approx((-0.6, -0.8, 0), abs=1e-9)


def test_a_point_past_a_faces_boundary_lands_on_the_boundary():
    mesh = mesh_shape(cad.plate_with_hole(5)).mesh
    top = int(mesh.triangle_faces[(mesh.vertices[mesh.triangles][..., 2] == 6).all(axis=1)][0])
    point, normal = project_onto_face(mesh.brep, top, (20, 12.49, 6))
    assert point == approx((20, 12.5, 6), abs=1e-7)
    assert normal == approx((0, 0, 1))


def test_a_pole_has_a_normal():
    mesh = mesh_shape(BRepPrimAPI_MakeSphere(10).Shape()).mesh
    assert project_onto_face(mesh.brep, 0, (0, 0, -10))[1] == approx((0, 0, -1), abs=1e-4)


@pytest.mark.parametrize(
    "shape", [cad.plate_with_hole(), BRepPrimAPI_MakeTorus(9, 2).Shape(), BRepPrimAPI_MakeCone(5, 0, 7).Shape()]
)
def test_every_triangle_projects_nearby_and_agrees_on_the_outside(shape):
    mesh = mesh_shape(shape.Moved(TopLoc_Location(cad.moved(3, 4, 5, 40, (1, 2, 3))))).mesh
    for index in np.random.default_rng(1).choice(len(mesh.triangles), 60):
        a, b, c = mesh.vertices[mesh.triangles[index]]
        point, normal = project_onto_face(mesh.brep, int(mesh.triangle_faces[index]), (a + b + c) / 3)
        across = np.cross(b - a, c - a)
        assert np.linalg.norm(point - (a + b + c) / 3) < 0.05
        assert normal @ across >= 0.8 * np.linalg.norm(across)
