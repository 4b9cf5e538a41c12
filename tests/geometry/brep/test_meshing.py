import numpy as np
import pytest
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakeSphere
from OCP.GeomAbs import GeomAbs_Cone
from pytest import approx

from models3d.geometry.brep import mesher
from models3d.geometry.brep.meshing import mesh_shape
from models3d.geometry.brep.shapes import compound_of, faces_of, from_bytes
from tests import cad_builder as cad
from tests.geometry.brep.measures import is_watertight, read, volume


@pytest.mark.parametrize("offset", [0, 5e6])
def test_a_holes_vertices_and_normals_are_those_of_the_true_surface(tmp_path, offset):
    at = np.array([offset, -offset, 0])
    [mesh] = read(cad.write_step(tmp_path / "plate.step", cad.plate_with_hole(5, at))).meshes
    faces = faces_of(from_bytes(mesh.brep))
    [hole] = [n for n, face in enumerate(faces) if BRepAdaptor_Surface(face).GetType().name == "GeomAbs_Cylinder"]
    used = np.unique(mesh.triangles[mesh.triangle_faces == hole])
    outwards = (mesh.vertices[used] - at - (20, 10, 0)) * (1, 1, 0)
    assert np.linalg.norm(outwards, axis=1) == approx(2.5, abs=1e-7)
    assert mesh.normals[used] == approx(-outwards / 2.5, abs=1e-6)
    assert len(used) >= 48
    assert volume(mesh) == approx(4800 - np.pi * 2.5**2 * 6, rel=1e-3)


def test_a_spheres_triangles_lie_within_the_deflection():
    mesh = mesh_shape(BRepPrimAPI_MakeSphere(10).Shape()).mesh
    assert np.linalg.norm(mesh.vertices[mesh.triangles].mean(axis=1), axis=1).min() > 10 - 0.05
    assert mesh.normals == approx(mesh.vertices / 10, abs=1e-5)


def test_a_cone_that_the_mesher_skips_is_repaired_without_a_crack(monkeypatch):
    mesh_all = mesher.BRepMesh_IncrementalMesh

    # Which real cones it skips depends on the last bits of their numbers, so the fault is put in for all of them.
    def mesh_all_but_cones(shape, parameters):
        mesh_all(shape, parameters)
        for face in faces_of(shape):
            if BRepAdaptor_Surface(face).GetType() == GeomAbs_Cone:
                mesher.BRep_Builder().UpdateFace(face, None)

    monkeypatch.setattr(mesher, "BRepMesh_IncrementalMesh", mesh_all_but_cones)
    meshed = mesh_shape(BRepPrimAPI_MakeCone(6, 3, 4).Shape())
    assert not meshed.gaps
    assert is_watertight(meshed.mesh)
    assert volume(meshed.mesh) == approx(np.pi * 4 * (36 + 18 + 9) / 3, rel=0.01)
    assert BRepAdaptor_Surface(faces_of(from_bytes(meshed.mesh.brep))[0]).GetType() == GeomAbs_Cone


def test_a_face_meshed_alone_is_covered_by_its_pieces():
    side = faces_of(cad.cylinder(10, 5))[0]
    pieces = mesher.triangulate_alone(side, 0.01)
    assert len(pieces) == 2
    assert all(mesher.triangulation_of(piece) for piece in pieces)


def test_a_perforated_plate_is_watertight():
    holes = compound_of(cad.cylinder(4, 3, (10 * x, 10 * y, 0)) for x in range(1, 8) for y in range(1, 8))
    mesh = mesh_shape(cad.cut(cad.box(80, 80, 3), holes)).mesh
    assert is_watertight(mesh)
    assert volume(mesh) == approx(3 * (6400 - 49 * np.pi * 4), rel=2e-3)
