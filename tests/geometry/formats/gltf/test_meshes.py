import meshopt
import numpy as np
import pytest

from meshcue.contract.errors import Code
from models3d.geometry.scene import NO_MATERIAL
from tests.geometry.formats.gltf.samples import BOX, TRIANGLE, draco_box, drawn, meshopt_view
from tests.gltf_builder import BOX_CORNERS, BOX_TRIANGLES


def test_interleaved_attributes_are_told_apart(builder, load):
    normals = np.tile([0, 0, 1], (3, 1))
    view = builder.view(np.hstack([normals, TRIANGLE]).astype("<f4").tobytes(), byteStride=24)
    position = builder.accessor(TRIANGLE, bufferView=view, byteOffset=12)
    builder.mesh(builder.primitive(position, attributes={"NORMAL": builder.accessor(normals, bufferView=view)}))
    (mesh,) = load(builder).meshes
    assert mesh.vertices == pytest.approx(TRIANGLE)
    assert mesh.normals == pytest.approx(normals)


@pytest.mark.parametrize("has_view", [True, False])
def test_sparse_values_replace_their_rows(builder, load, has_view):
    sparse = {
        "count": 2,
        "indices": {"bufferView": builder.view(bytes([1, 2])), "componentType": 5121},
        "values": {"bufferView": builder.view((5 * TRIANGLE[1:]).astype("<f4").tobytes())},
    }
    view = builder.view(TRIANGLE.astype("<f4").tobytes())
    builder.mesh(builder.primitive(builder.accessor(TRIANGLE, bufferView=view if has_view else None, sparse=sparse)))
    builder.mesh(builder.primitive(builder.accessor(TRIANGLE, bufferView=view)))
    assert drawn(load(builder)) == pytest.approx(np.array([5 * TRIANGLE, TRIANGLE]))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
@pytest.mark.parametrize("normalized", [True, False])
def test_quantised_positions_span_their_range(builder, load, dtype, normalized):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    builder.mesh(builder.primitive(builder.accessor(np.where(TRIANGLE, high, low), dtype, normalized=normalized)))
    expected = np.where(TRIANGLE, 1, max(low, -1)) if normalized else np.where(TRIANGLE, high, low)
    assert drawn(load(builder))[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mode", "triangles"),
    [(4, [[0, 1, 2]]), (5, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])],
)
@pytest.mark.parametrize("indices", [None, range(5)])
def test_strips_and_fans_follow_the_specification(builder, load, mode, triangles, indices):
    builder.mesh(builder.primitive(BOX_CORNERS[:5], indices, mode=mode))
    assert load(builder).meshes[0].triangles.tolist() == triangles


def test_points_and_lines_get_a_notice_and_alone_are_refused(builder, load, refused):
    builder.mesh(builder.primitive(TRIANGLE, mode=0), builder.primitive(TRIANGLE, mode=3))
    refused(builder, "only 3 points and 2 lines", Code.MODEL_EMPTY)
    builder.box()
    scene = load(builder)
    assert len(scene.parts) == 1
    assert "3 points and 2 lines" in scene.notices[0].message


def test_primitives_join_in_file_order_with_their_materials(builder, load):
    shared, red = builder.accessor(BOX_CORNERS), builder.material((1, 0, 0, 1))
    builder.mesh(
        builder.primitive(shared, BOX_TRIANGLES[:2]),
        builder.primitive(TRIANGLE, material=red, attributes={"COLOR_0": builder.accessor(TRIANGLE)}),
        builder.primitive(shared, BOX_TRIANGLES[2:], material=red),
    )
    scene = load(builder)
    (mesh,) = scene.meshes
    assert drawn(scene) == pytest.approx(np.concatenate([BOX[:2], [TRIANGLE], BOX[2:]]))
    assert mesh.triangle_materials.tolist() == [NO_MATERIAL] * 2 + [0] * 11
    assert mesh.vertex_colors[:, 0].tolist() == [255] * 8 + [0, 255, 0]


def test_meshes_that_share_a_big_accessor_keep_only_their_own_vertices(builder, load):
    generator = np.random.default_rng(0)
    vertices = generator.random((50_000, 3), np.float32)
    shared, triangles = builder.accessor(vertices), generator.integers(50_000, size=(200, 2, 3))
    for own in triangles:
        builder.mesh(builder.primitive(shared, own[0]), builder.primitive(shared, own[1]))
    scene = load(builder)
    assert sum(len(mesh.vertices) for mesh in scene.meshes) <= 1_200
    assert np.array_equal(drawn(scene), vertices[triangles.reshape(-1, 3)])


@pytest.mark.parametrize(
    ("dtype", "full", "normalized"), [("float32", 1, False), ("uint16", 65_535, True), ("uint8", 255, False)]
)
def test_linear_vertex_colours_become_srgb(builder, load, dtype, full, normalized):
    colors = builder.accessor([[0, 0.2 * full, full, 0.2 * full]] * 3, dtype, normalized=normalized)
    builder.mesh(builder.primitive(TRIANGLE, attributes={"COLOR_0": colors}))
    assert load(builder).meshes[0].vertex_colors[0].tolist() == [0, 124, 255, 51]


def test_broken_normals_and_uvs_are_mended(builder, load):
    normals = builder.accessor([[0, 0, 0], [np.nan, 0, 0], [0, 3, 4]])
    uvs = builder.accessor([[np.nan, 1], [np.inf, 1], [0, 1]])
    builder.mesh(builder.primitive(TRIANGLE, attributes={"NORMAL": normals, "TEXCOORD_0": uvs}))
    (mesh,) = load(builder).meshes
    assert mesh.normals == pytest.approx(np.array([[0, 0, 1], [0, 0, 1], [0, 0.6, 0.8]]))
    assert mesh.uvs.tolist() == [[0, 1]] * 3


def test_draco_is_decoded(builder, load):
    builder.mesh(draco_box(builder))
    assert drawn(load(builder)) == pytest.approx(BOX, abs=1e-4)


def test_quantised_draco_is_normalised(builder, load):
    builder.mesh(draco_box(builder, np.where(BOX_CORNERS > 0, 65_535, 0).astype(np.uint16)))
    assert drawn(load(builder)) == pytest.approx(BOX + 0.5)


def test_signed_draco_integers_are_normalised_by_their_own_range(builder, load):
    builder.mesh(draco_box(builder, np.where(BOX_CORNERS > 0, 32_767, 0).astype(np.uint16)))
    # The encoder takes no signed integers, so the attribute's descriptor (generic, type, 3 components) is rewritten.
    assert builder.binary.count(bytes([4, 4, 3, 0, 7])) == 1
    builder.binary = builder.binary.replace(bytes([4, 4, 3, 0, 7]), bytes([4, 3, 3, 0, 7]))
    builder.document["accessors"][0]["componentType"] = 5122
    assert drawn(load(builder)) == pytest.approx(BOX + 0.5)


@pytest.mark.parametrize(("extension", "version"), [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)])
def test_meshopt_is_decoded_with_its_filters(builder, load, extension, version):
    def view(rows, mode, filter="NONE"):
        return meshopt_view(builder, rows, mode, filter, extension, version)

    normals = BOX_CORNERS / 0.75**0.5
    packed_normals = meshopt.encode_filter_oct(np.pad(normals, ((0, 0), (0, 1))), 8, 14)
    normal_view = view(packed_normals, "ATTRIBUTES", "OCTAHEDRAL")
    position_view = view(meshopt.encode_filter_exp(BOX_CORNERS, 16), "ATTRIBUTES", "EXPONENTIAL")
    indices = BOX_TRIANGLES.ravel().astype(np.uint16)
    primitive = builder.primitive(
        builder.accessor(BOX_CORNERS, bufferView=position_view),
        attributes={"NORMAL": builder.accessor(normals, "int16", bufferView=normal_view, normalized=True)},
    )
    for mode in ("INDICES", "TRIANGLES"):
        builder.mesh(primitive | {"indices": builder.accessor(indices, "uint16", bufferView=view(indices, mode))})
    sequence, triangles = load(builder).meshes
    assert sequence.vertices[sequence.triangles] == pytest.approx(BOX)
    assert sequence.normals == pytest.approx(normals, abs=1e-3)
    assert np.array_equal(np.sort(triangles.triangles), np.sort(BOX_TRIANGLES))


def test_damaged_compression_is_named(builder, refused):
    builder.mesh(draco_box(builder))
    builder.binary[:5] = b"?????"
    refused(builder, "Draco data .* is damaged")
    view = meshopt_view(builder, TRIANGLE.astype("<f4"), "ATTRIBUTES")
    builder.document["meshes"][0]["primitives"] = [builder.primitive(builder.accessor(TRIANGLE, bufferView=view))]
    compression = builder.document["bufferViews"][view]["extensions"]["EXT_meshopt_compression"]
    compression["byteLength"] -= 5
    refused(builder, "meshopt data .* is damaged")
    compression["count"] = 10**9
    refused(builder, "meshopt data cannot hold")


@pytest.mark.parametrize(
    ("accessor", "change", "cause"),
    [
        (0, {"count": 2**40}, "more than its 96 bytes"),
        (1, {"count": 2**40}, "more than its 144 bytes"),
        (0, {"count": 2**40, "bufferView": None}, "more than the file can hold"),
        (0, {"count": 7}, "index is out of range: 7 of 7"),
        (0, {"type": "VEC2"}, "2 numbers an item"),
        (1, {"componentType": 5126}, "single integers"),
    ],
)
def test_wrong_accessors_are_refused(builder, refused, accessor, change, cause):
    builder.box()
    builder.document["accessors"][accessor] |= change
    refused(builder, cause)


def test_a_nan_position_is_refused(builder, refused):
    builder.mesh(builder.primitive(TRIANGLE * [1, np.nan, 1]))
    refused(builder, "NaN")


def test_too_many_triangles_are_refused_with_a_ratio_before_decoding(builder, refused):
    builder.mesh(draco_box(builder))
    builder.document["accessors"][1]["count"] = 60_000_000
    assert refused(builder, "20,000,000 triangles", Code.MODEL_LIMIT).ratio == 0.5
