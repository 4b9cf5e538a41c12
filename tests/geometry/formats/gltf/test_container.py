import json
import struct

import numpy as np
import pytest

from meshcue.contract.errors import Code
from tests.geometry.formats.gltf.samples import BOX, TRIANGLE, VERSION1_BUFFER, data_uri, drawn, version1_document
from tests.gltf_builder import pack_glb


@pytest.fixture
def box(builder):
    builder.node("支架 é", mesh=builder.box())
    return builder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_ends_change_nothing(box, load, encoding, line_end):
    scene = load(("\ufeff" + box.gltf().decode().replace("\n", line_end)).encode(encoding))
    assert scene.parts[0].name == "支架 é"
    assert drawn(scene) == pytest.approx(BOX)


@pytest.mark.parametrize(
    ("uri", "name"),
    [("a%20b%E2%9D%A4.bin", "a b❤.bin"), ("./data\\a.bin", "data/a.bin"), ("50%25.bin", "50%25.bin")],
)
def test_external_buffers_are_found_among_the_sidecars(box, load, uri, name):
    assert drawn(load(box.gltf(uri), {name: box.binary})) == pytest.approx(BOX)


def test_a_missing_buffer_is_named(box, refused):
    refused(box.gltf("my%20shape.bin"), '"my shape.bin", which did not come')


def test_a_buffer_outside_the_upload_is_never_opened(box, refused, tmp_path):
    private = tmp_path / "private.bin"
    private.write_bytes(box.binary)
    refused(box.gltf(private.as_uri()), "never fetched")
    refused(box.gltf("http://model.invalid/private.bin"), "never fetched")
    refused(box.gltf(str(private)), "did not come")
    refused(box.gltf("private.bin"), "did not come")


def test_zero_padding_nulls_unknown_chunks_and_trailing_bytes_are_tolerated(box, load):
    box.document["nodes"][0] |= {"skin": None, "scale": None, "name": "\ud800a"}
    text = json.dumps(box.finished()).encode()
    chunks = [(b"JSON", text + b"\0" * (4 - len(text) % 4)), (b"NOTE", b"1234"), (b"BIN\0", box.binary)]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    scene = load(struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body + b"extra")
    assert scene.parts[0].name == "?a"
    assert drawn(scene) == pytest.approx(BOX)


def test_a_file_cut_off_anywhere_says_so(box, refused):
    for data in (box.glb(), box.gltf()):
        for length in range(0, len(data), 13):
            refused(data[:length], "cut off")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"extensionsRequired": ["KHR_texture_transform", "ACME_voxels"]}, "not read: ACME_voxels"),
        ({"asset": {"version": "3.0"}}, "glTF 3.0"),
        ({"nodes": 5}, "at nodes"),
        ({"nodes": [{"mesh": -1}]}, "at nodes.0.mesh"),
        ({"nodes": [{"mesh": 0, "matrix": [1, 2]}]}, "at nodes.0.matrix"),
        ({"nodes": [{"mesh": 0, "scale": [1, float("nan"), 1]}]}, "finite"),
        ({"nodes": [{"mesh": 3}]}, "mesh 3, which is out of range"),
        ({"buffers": [{"uri": "data:;base64,A"}]}, "base64"),
        ({"buffers": [{"uri": data_uri(b"short")}]}, "Buffer 0 is cut off"),
    ],
)
def test_a_wrong_document_is_refused_by_name(box, refused, change, cause):
    refused(pack_glb(box.finished() | change, bytes(box.binary)), cause)


def test_json_that_is_no_model_is_refused(refused):
    refused(b"[1]", "top level")
    refused(b"[" * 100_000, "JSON is damaged")
    refused(b'{"asset": {"version": "2.0"}}', "no faces", Code.MODEL_EMPTY)


@pytest.mark.parametrize("binary", [False, True])
def test_version_1_keeps_its_hierarchy_colours_and_textures(load, binary):
    data = json.dumps(version1_document(None if binary else data_uri(VERSION1_BUFFER))).encode()
    if binary:
        data = struct.pack("<4s4I", b"glTF", 1, 68 + len(data), len(data), 0) + data + VERSION1_BUFFER
    scene = load(data)
    paint, wood = scene.materials
    assert drawn(scene) == pytest.approx(2 * np.array([TRIANGLE, TRIANGLE]))
    assert (scene.parts[0].name, scene.groups[0].name) == ("leaf", "Rig")
    assert paint.color == pytest.approx((0.8, 0.5, 0, 1))
    assert wood.color_texture.wrap == ("clamp", "repeat")


def test_version_1_names_what_it_lacks(refused):
    refused(json.dumps(version1_document("a.bin") | {"accessors": {}}).encode(), "'corners' is missing")


def test_version_1_may_leave_its_own_chunk_undeclared(load):
    data = json.dumps(version1_document(None) | {"buffers": {}}).encode()
    scene = load(struct.pack("<4s4I", b"glTF", 1, 68 + len(data), len(data), 0) + data + VERSION1_BUFFER)
    assert drawn(scene) == pytest.approx(2 * np.array([TRIANGLE, TRIANGLE]))
