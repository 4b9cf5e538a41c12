"""CAD files that OCCT would read without an error, although they do not describe what was drawn."""

import re

import pytest
from pytest import approx

from tests import cad_builder as cad
from tests.geometry.brep.measures import codes, read, refusal


def test_a_step_corner_that_is_off_its_edges_gets_a_notice_at_its_place(tmp_path):
    path = cad.write_step(tmp_path / "model.step", cad.box(), "block")
    path.write_text(path.read_text().replace("(10.,20.,30.)", "(19.,20.,30.)", 1))
    [notice] = read(path).notices
    assert (notice.code, notice.message[:25]) == ("FLAWED_BODY", "block has edges and faces")
    assert notice.point == approx((15, 20, 30), abs=5)


def test_a_step_solid_that_lists_a_face_too_few_gets_a_notice(tmp_path):
    path = cad.write_step(tmp_path / "model.step", cad.box(at=(100, 0, 0)))
    path.write_text(re.sub(r"(CLOSED_SHELL\('',\()#\d+,", r"\1", path.read_text()))
    [notice] = read(path).notices
    assert ("do not close" in notice.message, notice.point[0]) == (True, approx(100))


@pytest.mark.parametrize(("sound", "damaged"), [("\n110,", "\n210,"), ("D0000035", "D0000435")])
def test_an_iges_entity_whose_records_disagree_is_refused(tmp_path, sound, damaged):
    path = cad.write_iges(tmp_path / "model.igs", cad.plate_with_hole())
    path.write_text(path.read_text().replace(sound, damaged, 1))
    assert "not valid IGES" in refusal(path).message


def test_a_brep_corner_that_is_off_its_edges_gets_a_notice(tmp_path):
    path = cad.write_brep(tmp_path / "model.brep", cad.box())
    path.write_text(path.read_text().replace("\n10 20 30\n", "\n19 20 30\n"))
    assert codes(read(path)) == ["FLAWED_BODY"]


@pytest.mark.parametrize(
    ("write", "suffix"), [(cad.write_step, "step"), (cad.write_iges, "igs"), (cad.write_brep, "brep")]
)
@pytest.mark.parametrize("line_end", ["\n", "  \n", "\t\r\n", "\n\n"])
def test_a_sound_file_has_none_whatever_blanks_end_its_lines(tmp_path, write, suffix, line_end):
    path = write(tmp_path / f"model.{suffix}", cad.plate_with_hole())
    clean = read(path)
    path.write_bytes(path.read_bytes().replace(b"\n", line_end.encode()))
    scene = read(path)
    assert (codes(scene), scene.meshes[0].vertices.tolist()) == ([], clean.meshes[0].vertices.tolist())
