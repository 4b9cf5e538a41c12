import random
from contextlib import suppress

import numpy as np
import pytest

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files import text
from tests.geometry.formats import plain_files as files
from tests.geometry.formats.plain_files import SAVED_AS, corners_of, load, random_mesh, refused

pytestmark = pytest.mark.filterwarnings("error")

TEXT = {"a.stl": files.ascii_stl, "a.obj": files.obj, "a.ply": files.ascii_ply, "a.off": files.off}
BINARY = {
    "b.stl": files.binary_stl,
    "b.ply": files.binary_ply,
    "big.ply": lambda vertices, triangles: files.binary_ply(vertices, triangles, ">"),
    "b.off": files.binary_off,
}
WRITERS = TEXT | BINARY
RICH = {
    "rich.obj": "mtllib m.mtl\no a\nv 0 0 0 1 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nvt 0 1\nvt 1 0\nvn 0 0 1\n"
    "usemtl m\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\ng b\nf -1//1 -2//1 \\\n-3//1 -4//1\nl 1 2\nf 1/1 2/2 3/1\n",
    "rich.ply": files.ply_header(
        "ascii\ncomment TextureFile t.png\ncomment",
        4,
        2,
        face_extras="property list uchar float texcoord\nproperty int texnumber\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\n",
    )
    + files.CORNERS
    + "3 0 1 2 6 0 0 1 0 1 1 0 9 9 9\n4 0 1 2 3 0 0 1 2 3\n",
    "rich.off": "STCNOFF\n3 2 0\n"
    + "".join(f"{x} {x * x} 0 0 0 1 1 0 0 1 0 1\n" for x in range(3))
    + "3 0 1 2 1 0 0\n2 0 1\n",
}
LIBRARY = "newmtl m\nKd 1 0 0\nKe 0 1 0\nd 0.5\nNs 10\nmap_Kd -s 2 2 -o 1 1 -clamp on t.png\n"


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(5))
def test_random_meshes_come_back_exactly_and_in_order(tmp_path, name, seed):
    vertices, triangles = random_mesh(seed)
    assert np.array_equal(corners_of(load(tmp_path, name, WRITERS[name](vertices, triangles))), vertices[triangles])


@pytest.mark.parametrize("name", TEXT)
@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("block_bytes", [61, 1 << 19])
def test_line_ends_marks_and_block_edges_change_nothing(tmp_path, monkeypatch, name, saved_as, block_bytes):
    monkeypatch.setattr(text, "_BLOCK_BYTES", block_bytes)
    vertices, triangles = random_mesh(7, 8)
    scene = load(tmp_path, name, SAVED_AS[saved_as](TEXT[name](vertices, triangles)))
    assert np.array_equal(corners_of(scene), vertices[triangles])


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.obj"])
def test_a_file_cut_off_anywhere_is_refused(tmp_path, name):
    content = as_bytes(WRITERS[name](*random_mesh(1, 2))).removesuffix(b" part\n").removesuffix(b"\n" * (name in TEXT))
    for length in range(len(content)):
        with pytest.raises(MeshCueError):
            load(tmp_path, name, content[:length])


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_coordinates_that_are_not_finite_are_refused(tmp_path, name, number):
    vertices, triangles = random_mesh(2)
    vertices[triangles[3, 1], 2] = number
    refused(tmp_path, name, WRITERS[name](vertices, triangles), "NaN")


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(".stl")])
@pytest.mark.parametrize("index", [23, -99, 2**31 - 1])
def test_an_index_out_of_range_is_refused(tmp_path, name, index):
    vertices, triangles = random_mesh(2)
    triangles[5, 0] = index
    refused(tmp_path, name, WRITERS[name](vertices, triangles), "out of range")


@pytest.mark.parametrize("name", WRITERS)
def test_too_many_triangles_come_with_the_ratio_to_decimate_by(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "STORED_TRIANGLES", 10)
    monkeypatch.setattr(text, "_BLOCK_BYTES", 500)
    assert refused(tmp_path, name, WRITERS[name](*random_mesh(3)), "40 triangles", Code.MODEL_LIMIT).ratio == 0.25


def mutated(content, dice):
    pieces = [b"-", b"/", b" ", b"\n", b"#", b"\\\n", b"0", b"9" * 20, b"1e308", b"nan", b"inf", b"\xff", b"\0", b"."]
    content = bytearray(content)
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(content) + 1)
        piece = dice.choice([*pieces, b"", dice.randbytes(1), dice.randbytes(4), content[start // 2 : start]])
        content[start : start + dice.choice([0, 1, len(piece), 12])] = piece
    return bytes(content)


@pytest.mark.parametrize("name", [*WRITERS, *RICH])
def test_mutated_files_give_a_scene_or_a_named_error(tmp_path, name):
    original = as_bytes(RICH.get(name) or WRITERS[name](*random_mesh(4, 4)))
    sidecars = {"m.mtl": LIBRARY.encode(), "t.png": files.png()} if name in RICH else {}
    assert load(tmp_path, name, original, sidecars).parts
    dice = random.Random(name)
    for _ in range(200):
        changed = sidecars and sidecars | {"m.mtl": mutated(sidecars["m.mtl"], dice)}
        with suppress(MeshCueError):
            assert np.isfinite(corners_of(load(tmp_path, name, mutated(original, dice), changed))).all()
