import numpy as np
import pytest
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge
from OCP.gp import gp_Pnt
from pytest import approx

from models3d.geometry.brep.shapes import compound_of, faces_of
from tests import cad_builder as cad
from tests.geometry.brep.measures import bounds, color, is_watertight, read, refusal, volume

RED = (0.8, 0.2, 0.1, 1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.igs"


def write_records(path, *entities):
    """Each entity is its parameter record, and the n-th from zero is directory entry 2n + 1."""
    directory = []
    for number, record in enumerate(entities, 1):
        kind = record.split(",")[0]
        dependent = "00010200" if kind == "308" else "00000000"
        directory += [f"{kind:>8}{number:8}{0:8}{0:8}{0:8}{0:8}{0:8}{0:8}{dependent}", f"{kind:>8}{0:8}{0:8}{1:8}{0:8}"]
    sections = {
        "S": [""],
        "G": ["1H,,1H;,1Ha,1Ha,1Ha,1Ha,32,38,6,308,15,1Ha,1.,2,2HMM,1,1.,", "15H20200101.000000,1.E-6,100.,,,11,0;"],
        "D": directory,
        "P": [f"{record:64}{2 * number + 1:8}" for number, record in enumerate(entities)],
    }
    sections["T"] = ["".join(f"{letter}{len(lines):7}" for letter, lines in sections.items())]
    rows = [f"{line:72}{letter}{n:7}\n" for letter, lines in sections.items() for n, line in enumerate(lines, 1)]
    path.write_text("".join(rows))
    return path


@pytest.mark.parametrize("mode", ["Faces", "BRep"])
@pytest.mark.parametrize("unit", ["MM", "IN"])
def test_a_solid_comes_back_closed_coloured_and_in_millimetres(path, mode, unit, capfd):
    with cad.writer_settings({"write.iges.brep.mode": mode, "write.iges.unit": unit.replace("IN", "INCH")}):
        cad.write_iges(path, cad.plate_with_hole(), "plate", RED)
    scene = read(path)
    [part] = scene.parts
    assert bounds(scene) == approx(np.array([[0, 0, 0], [40, 20, 6]]), abs=1e-5)
    assert volume(scene.meshes[part.mesh]) == approx(4800 - np.pi * 2.5**2 * 6, rel=1e-3)
    assert is_watertight(scene.meshes[part.mesh])
    assert (part.name, color(scene, part.material), scene.notices) == ("plate", RED, [])
    assert capfd.readouterr() == ("", "")


def test_open_surfaces_stay_open(path):
    [mesh] = read(cad.write_iges(path, compound_of(faces_of(cad.box())[:5]))).meshes
    assert len(mesh.triangles) == 10


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("ascii", "")])
def test_any_encoding_and_line_end(path, encoding, line_end):
    path.write_bytes(cad.write_iges(path, cad.box()).read_text().replace("\n", line_end).encode(encoding))
    assert volume(read(path).meshes[0]) == approx(6000)


def test_curves_alone_are_empty(path):
    problem = refusal(cad.write_iges(path, BRepBuilderAPI_MakeEdge(gp_Pnt(), gp_Pnt(9, 0, 0)).Edge()))
    assert (problem.code, "curves" in problem.message) == ("MODEL_EMPTY", True)


def test_a_cut_off_file_is_refused(path):
    path.write_bytes(cad.write_iges(path, cad.box()).read_bytes()[:-500])
    assert "cut off" in refusal(path).message


def test_subfigures_are_instances(path):
    lines = "110,0.,0.,0.,9.,0.,0.;", "122,1,0.,4.,0.;"
    write_records(path, *lines, "308,0,4Htile,1,3;", "408,5,0.,0.,0.,1.;", "408,5,0.,0.,7.,1.;")
    scene = read(path)
    assert (len(scene.parts), len(scene.meshes)) == (2, 1)
    assert bounds(scene) == approx(np.array([[0, 0, 0], [9, 4, 7]]))


def test_a_cycle_of_subfigures_is_refused(path):
    assert "cycle" in refusal(write_records(path, "308,0,1Ha,1,3;", "408,1,0.,0.,0.,1.;")).message


def test_exponential_subfigures_are_refused(path):
    entities = ["110,0.,0.,0.,9.,0.,0.;"]
    for _ in range(25):
        below = 2 * len(entities) - 1
        entities += [f"308,0,1Ha,2,{below},{below};", f"408,{below + 2},0.,0.,0.,1.;"]
    assert refusal(write_records(path, *entities)).code == "MODEL_LIMIT"


def test_an_external_reference_is_named(path):
    assert "arm.igs" in refusal(write_records(path, "416,7Harm.igs;")).message


def test_a_coordinate_that_is_no_number_is_refused(path):
    assert "NaN" in refusal(write_records(path, "110,0.,0.,0.,NaN,0.,0.;", "122,1,0.,4.,0.;")).message
