import struct

import numpy as np
import pytest

from meshcue.contract.errors import Code
from tests.geometry.formats.plain_files import CORNERS, area_of, binary_ply, corners_of, load, ply_header, png, refused

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


@pytest.mark.parametrize("order", "<>")
def test_faces_of_mixed_sizes_are_read_and_short_ones_noticed(tmp_path, order):
    scene = load(tmp_path, "a.ply", binary_ply(SQUARE, [(0, 1, 2), (0, 1), (0, 1, 2, 3)], order))
    assert scene.meshes[0].triangles.tolist() == [[0, 1, 2], [0, 1, 2], [0, 2, 3]]
    assert "1 line" in scene.notices[0].message


def test_elements_and_properties_come_in_any_order_and_doubles_stay_doubles(tmp_path):
    header = (
        "ply\nformat binary_big_endian 1.0\nelement face 1\nproperty uchar red\n"
        "property list ushort uint vertex_index\nproperty uchar blue\nproperty uchar green\n"
        "element camera 1\nproperty float zoom\n"
        "element vertex 3\nproperty double z\nproperty short x\nproperty double y\nend_header\n"
    )
    points = b"".join(struct.pack(">dhd", 0.1, x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
    mesh = load(tmp_path, "a.ply", header.encode() + struct.pack(">BH3IBBf", 9, 3, 0, 1, 2, 7, 8, 1) + points).meshes[0]
    assert mesh.vertices.tolist() == [[0, 0, 0.1], [1, 0, 0.1], [0, 1, 0.1]]
    assert mesh.triangle_colors.tolist() == [[9, 8, 7, 255]]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_binary_data_may_start_with_a_line_feed(tmp_path, line_end):
    x = struct.unpack("<f", b"\n\0\x80\x3f")[0]
    header, mark, data = binary_ply([(x, 0, 0), *SQUARE], [(0, 1, 3)]).partition(b"end_header\n")
    assert load(tmp_path, "a.ply", (header + mark).replace(b"\n", line_end) + data).meshes[0].vertices[0, 0] == x


@pytest.mark.parametrize(
    ("kind", "row"), [("uchar", "255 51 0 0"), ("float", "1 .2 0 1"), ("ushort", "65535 13107 0 65535")]
)
def test_vertex_colours_are_scaled_by_their_type(tmp_path, kind, row):
    extras = "".join(f"property {kind} {name}\n" for name in ("red", "green", "blue", "alpha"))
    content = ply_header("ascii", 4, 1, extras) + CORNERS.replace("\n", f" {row}\n") + "4 0 1 2 3\n"
    assert load(tmp_path, "a.ply", content).meshes[0].vertex_colors.tolist() == [[255, 51, 0, 255]] * 4


def test_corner_coordinates_and_texture_numbers_select_the_named_pictures(tmp_path):
    header = ply_header("ascii", 4, 2, face_extras="property list uchar float texcoord\nproperty int texnumber\n")
    header = header.replace("element v", "comment TextureFile gone.png\ncomment TextureFile My Skin.png\nelement v")
    faces = "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 .5 .25 1 1 0 1 0\n"
    scene = load(tmp_path, "a.ply", header + CORNERS + faces, {"My Skin.png": png()})
    mesh = scene.meshes[0]
    assert mesh.uvs[mesh.triangles[:, 0]].tolist() == [[0, 1], [0.5, 0.75]]
    assert (mesh.triangle_materials.tolist(), scene.images[0].height) == ([0, -1], 3)
    assert [notice.code for notice in scene.notices] == ["MISSING_TEXTURE"]


def test_strips_keep_one_winding(tmp_path):
    header = ply_header("ascii", 4, 1).replace("face", "tristrips")
    corners = corners_of(load(tmp_path, "a.ply", header + CORNERS + "9 0 1 3 2 -1 0 1 2 2\n"))
    assert area_of(corners) == 1.5
    assert (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] > 0).all()


def test_a_point_cloud_is_empty(tmp_path):
    refused(tmp_path, "a.ply", binary_ply(SQUARE, []), "point cloud: it has no faces, only 4 points", Code.MODEL_EMPTY)


def test_a_point_cloud_is_known_by_its_header_or_suffix(tmp_path):
    refused(tmp_path, "a.ply", ply_header("ascii", 9_000_000, 0), "only 9,000,000 points", Code.MODEL_EMPTY)
    refused(tmp_path, "scan.XYZ", CORNERS, "point cloud")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ply_header("binary_little_endian", 10**12, 1) + "data", "1,000,000,000,000 vertex"),
        (ply_header("ascii", 4, 1) + CORNERS + "3 0 1 2\n3 0 2 3\n", "more numbers"),
        (ply_header("ascii", 4, 1) + CORNERS + "3 0 1 2.5\n", "whole number"),
        (ply_header("ascii", 4, 1) + CORNERS + "3 0 one 2\n", "'3 0 one 2'"),
        (ply_header("ascii", 4, 1).replace("float z", "real z"), "property real z"),
    ],
)
def test_data_that_does_not_fit_its_header_is_refused(tmp_path, content, cause):
    refused(tmp_path, "a.ply", content, cause)
