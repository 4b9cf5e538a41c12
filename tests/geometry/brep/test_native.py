import sys

import numpy as np
import pytest
from OCP.BRep import BRep_Builder
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.gp import gp_Ax2, gp_Trsf
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS_Face
from pytest import approx

from models3d.geometry.brep.mesher import triangulation_of
from models3d.geometry.brep.shapes import compound_of, faces_of, to_bytes
from tests import cad_builder as cad
from tests.geometry.brep.measures import bounds, read, refusal, volume
from tests.servers import refused


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.brep"


def text_of(path, shape):
    return cad.write_brep(path, shape).read_bytes()


FORMS = {
    "text": text_of,
    "windows": lambda path, shape: text_of(path, shape).decode().replace("\n", "\r\n").encode("utf-16"),
    "binary": lambda _, shape: to_bytes(shape),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_solid_placed_twice_is_meshed_once(path, form):
    block = cad.box()
    path.write_bytes(FORMS[form](path, compound_of([block, block.Moved(TopLoc_Location(cad.moved(50)))])))
    scene = read(path)
    assert (len(scene.parts), len(scene.meshes)) == (2, 1)
    assert bounds(scene) == approx(np.array([[0, 0, 0], [60, 20, 30]]))


def test_a_mirrored_solid_keeps_its_outside(path):
    mirror = gp_Trsf()
    mirror.SetMirror(gp_Ax2())
    scene = read(cad.write_brep(path, cad.box().Moved(TopLoc_Location(mirror), False)))
    assert bounds(scene) == approx(np.array([[0, 0, -30], [10, 20, 0]]))
    assert volume(scene.meshes[0]) == approx(6000)


def test_coarse_saved_triangles_are_replaced(path):
    rod = cad.cylinder(10, 10)
    BRepMesh_IncrementalMesh(rod, 5, False, 3)
    assert volume(read(cad.write_brep(path, rod)).meshes[0]) == approx(250 * np.pi, rel=0.005)


@pytest.mark.parametrize("form", ["text", "binary"])
def test_a_file_cut_off_anywhere_is_refused(path, form):
    data = FORMS[form](path, cad.plate_with_hole()).rstrip(b" \n")
    for length in range(1, len(data) - 2, 37):
        path.write_bytes(data[:length])
        assert refusal(path).code == "MODEL_FORMAT"


def test_a_count_larger_than_the_file_is_refused(path):
    path.write_bytes(text_of(path, cad.box()).replace(b"Surfaces 6", b"Surfaces 600000000"))
    assert "declares more" in refusal(path).message


def test_exponential_compounds_are_refused(path):
    shape = cad.box()
    for _ in range(17):
        shape = compound_of([shape, shape.Moved(TopLoc_Location(cad.moved(1)))])
    assert refusal(cad.write_brep(path, shape)).code == "MODEL_LIMIT"


def test_a_coordinate_that_is_no_number_is_refused(path):
    path.write_bytes(text_of(path, cad.box()).replace(b"10 20 30", b"10 nan 30"))
    assert "NaN" in refusal(path).message


def test_a_face_that_has_only_triangles_keeps_them(path):
    faces = faces_of(block := cad.box())
    BRepMesh_IncrementalMesh(block, 1)
    bare = TopoDS_Face()
    BRep_Builder().MakeFace(bare, triangulation_of(faces[0]))
    scene = read(cad.write_brep(path, compound_of([bare, faces[1]])))
    assert len(scene.meshes[0].triangles) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer of processor time")
def test_a_file_that_makes_the_kernel_loop_is_refused_as_damaged(path, review):
    data = text_of(path, cad.box()).replace(b"+33 0 *", b"+33_0 *", 1)
    with refused("MODEL_FORMAT", saying="hangs its reader"):
        review.publish(data, path.name)
