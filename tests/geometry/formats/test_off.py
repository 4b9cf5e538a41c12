import pytest

from meshcue.contract.errors import Code
from tests.geometry.formats.plain_files import CORNERS, area_of, corners_of, load, refused


@pytest.mark.parametrize("header", ["OFF\n4 1 4", "OFF4 1 0", "# a\n\nOFF # b\n4 1", "4 1 0", "nOFF\n3\n4 1 0"])
def test_every_form_of_header_is_read(tmp_path, header):
    assert area_of(corners_of(load(tmp_path, "a.off", f"{header}\n{CORNERS}4 0 1 2 3 # last\n"))) == 1


def test_homogeneous_points_are_divided(tmp_path):
    content = "4OFF\n4 1 0\n" + CORNERS.replace("\n", " 0.5\n") + "4 0 1 2 3\n"
    assert area_of(corners_of(load(tmp_path, "a.off", content))) == 4


def test_normals_colours_and_texture_coordinates_follow_the_position(tmp_path):
    content = "STCNOFF\n4 1 0\n" + CORNERS.replace("\n", " 0 0 2 255 51 0 255 0.5 0.25\n") + "4 0 1 2 3\n"
    mesh = load(tmp_path, "a.off", content).meshes[0]
    assert (*mesh.normals[0], *mesh.vertex_colors[0], *mesh.uvs[0]) == (0, 0, 1, 255, 51, 0, 255, 0.5, 0.75)


def test_each_face_may_have_a_colour(tmp_path):
    content = f"OFF\n4 4 0\n{CORNERS}3 0 1 2 1.0 0.2 0\n3 0 2 3\n3 0 1 3 0 0 255 51\n3 1 2 3 7\n"
    colors = load(tmp_path, "a.off", content).meshes[0].triangle_colors
    assert colors.tolist() == [[255, 51, 0, 255], [0, 0, 0, 0], [0, 0, 255, 51], [0, 0, 0, 0]]


def test_counts_that_disagree_with_the_lines_are_refused(tmp_path):
    refused(tmp_path, "a.off", f"OFF\n4 9000000000 0\n{CORNERS}3 0 1 2\n", "cut off")
    refused(tmp_path, "a.off", f"OFF\n4 1 0\n{CORNERS}3 0 1 2\n3 0 2 3\n", "more lines")


def test_only_lines_is_empty(tmp_path):
    refused(tmp_path, "a.off", f"OFF\n4 2 0\n{CORNERS}2 0 1\n2 1 2\n", "only 2 lines", Code.MODEL_EMPTY)
