import numpy as np
import pytest

from meshcue.contract.errors import Code
from tests.geometry.formats.plain_files import area_of, ascii_stl, binary_stl, corners_of, load, refused

SQUARE = np.array([(0.0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)]), np.array([(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize(
    "content",
    [
        binary_stl(*SQUARE, header=b"solid facet normal") + b"\r\n",
        binary_stl(*SQUARE)[:80] + bytes(4) + binary_stl(*SQUARE)[84:],
        ascii_stl(*SQUARE).upper(),
        ascii_stl(*SQUARE).replace("\n", " "),
        ascii_stl(*SQUARE).replace(".", ","),
        ascii_stl(*SQUARE).replace("normal 0 0 0", "normal -1.#IND00 nan 0"),
        ascii_stl(*SQUARE, name="solid vertex endloop #1"),
        ascii_stl(*SQUARE, name="part\0\0"),
        ascii_stl(*SQUARE).replace("endsolid", "end solid"),
    ],
    ids=[
        "solid header",
        "no count",
        "capitals",
        "one line",
        "commas",
        "bad normals",
        "keyword name",
        "nul",
        "end solid",
    ],
)
def test_exporters_habits_give_the_same_welded_square(tmp_path, content):
    scene = load(tmp_path, "a.stl", content)
    assert np.array_equal(corners_of(scene), SQUARE[0][SQUARE[1]])
    assert (len(scene.meshes[0].vertices), [part.name for part in scene.parts], scene.notices) == (4, [""], [])


def test_several_solids_are_named_parts(tmp_path):
    content = ascii_stl(*SQUARE, "left 腕") + "solid none\nendsolid\n" + ascii_stl(SQUARE[0] * 2, SQUARE[1], "right")
    scene = load(tmp_path, "a.stl", content)
    assert [part.name for part in scene.parts] == ["left 腕", "right"]
    assert [area_of(mesh.vertices[mesh.triangles]) for mesh in scene.meshes] == [4, 16]


@pytest.mark.parametrize(
    ("header", "attributes", "expected"),
    [
        (b"", [0x8000 | 31, 0], [[0, 0, 255, 255], [0, 0, 0, 0]]),
        (b"COLOR=\x0a\x14\x1e\xff", [31, 0x8000], [[255, 0, 0, 255], [10, 20, 30, 255]]),
    ],
)
def test_both_colour_conventions_are_read(tmp_path, header, attributes, expected):
    assert (
        load(tmp_path, "a.stl", binary_stl(*SQUARE, header, attributes)).meshes[0].triangle_colors.tolist() == expected
    )


def test_unfilled_colour_words_leave_the_header_colour(tmp_path):
    scene = load(tmp_path, "a.stl", binary_stl(*SQUARE, b"COLOR=\xff\0\0\xff"))
    assert (scene.meshes[0].triangle_colors, scene.materials[scene.parts[0].material].color) == (None, (1, 0, 0, 1))


def test_bytes_enough_for_more_facets_get_a_notice(tmp_path):
    assert [notice.code for notice in load(tmp_path, "a.stl", binary_stl(*SQUARE) + bytes(50)).notices] == [
        "TRAILING_BYTES"
    ]


def test_a_count_larger_than_the_file_is_refused(tmp_path):
    refused(tmp_path, "a.stl", bytes(80) + b"\xff" * 4 + bytes(100), "4,294,967,295 facets and has room for 2")


def test_a_facet_that_lacks_a_vertex_or_a_coordinate_is_refused(tmp_path):
    refused(tmp_path, "a.stl", ascii_stl(*SQUARE).replace("vertex 2.0 0.0 0.0\n", ""), "fewer than three")
    refused(tmp_path, "a.stl", ascii_stl(*SQUARE).replace("vertex 2.0 0.0 0.0", "vertex 2.0 0.0"), "'vertex 2.0 0.0'")


@pytest.mark.parametrize("content", [bytes(84), "solid a\nendsolid a\n"])
def test_no_facets_is_empty(tmp_path, content):
    refused(tmp_path, "a.stl", content, "no facets", Code.MODEL_EMPTY)
