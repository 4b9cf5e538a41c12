import gzip
import io
import random
import struct
import tarfile
import zipfile
from contextlib import suppress

import pytest

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.unpack import resolve_sources
from tests.geometry.formats.plain_files import write


def zipped(files, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return output.getvalue()


def tarred(name, content):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(output.getvalue(), mtime=0)


def with_directory_field(archive, offset, field):
    start = archive.index(b"PK\1\2") + offset
    return archive[:start] + field + archive[start + len(field) :]


def step(*names):
    return "ISO-10303-21;\n" + "".join(f"#1=DOCUMENT_FILE('{name}','',$);\n" for name in names)


def resolve(folder, files, models=None):
    return resolve_sources(write(folder / "uploads", files), models or list(files), folder / "scratch")


def contents(sources):
    return [(source.name, source.path.read_bytes(), sorted(source.sidecars)) for source in sources]


def test_each_model_gets_exactly_the_sidecars_that_it_names(tmp_path):
    files = {"a/a.obj": "mtllib ../m.mtl", "b.stl": "b", "m.mtl": "map_Kd T\\W.png", "t/w.png": "", "other.png": ""}
    first, second = resolve(tmp_path, files, ["a/a.obj", "b.stl"])
    assert (sorted(first.sidecars), second.sidecars) == (["../T/W.png", "../m.mtl"], {})
    assert first.sidecar("T\\W.png", "..") == tmp_path / "uploads/t/w.png"
    assert not (tmp_path / "scratch").exists()


def test_a_zip_gives_the_models_that_nothing_refers_to_in_name_order(tmp_path):
    files = {"z/top.stp": step("sub/mid.stp"), "z/sub/mid.stp": step("leaf.stp"), "z/sub/leaf.stp": step("leaf.stp")}
    clutter = {
        "__MACOSX/b.stl": "",
        "._b.stl": "",
        ".git/c.obj": "",
        "read me.txt": "",
        "photos.zip": zipped({"a.png": ""}),
    }
    sources = resolve(tmp_path, {"download": zipped({**files, "b.STL": "b", **clutter})})
    assert [(source.name, sorted(source.sidecars)) for source in sources] == [
        ("b.STL", []),
        ("top.stp", ["sub/leaf.stp", "sub/mid.stp"]),
    ]
    assert len(list((tmp_path / "scratch").iterdir())) == 5


def test_member_names_never_choose_where_bytes_are_written(tmp_path):
    sources = resolve(tmp_path, {"a.zip": zipped({"../up.stl": "1", f"{tmp_path}/root.stl": "2", "a\\b.stl": "3"})})
    assert [source.path.parent for source in sources] == [tmp_path / "scratch"] * 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scratch", "uploads"]


@pytest.mark.parametrize(
    ("name", "content", "inner"),
    [
        ("a.stl.gz", gzip.compress(b"x"), "a.stl"),
        ("a.stpZ", gzip.compress(b"x"), "a.stp"),
        ("a.stl", gzip.compress(b"x"), "a.stl"),
        ("a.tgz", tarred("b/c.ply", b"x"), "c.ply"),
        ("a.zip", zipped({"b.zip": zipped({"c.obj.gz": gzip.compress(b"x")})}), "c.obj"),
        ("a.zip", zipped({"___.stl": "x"}).replace(b"___", "腕".encode()), "腕.stl"),
    ],
    ids=["gzip", "stpz", "unmarked", "tar", "nested", "macos"],
)
def test_a_packed_model_comes_out_under_its_own_name(tmp_path, name, content, inner):
    assert contents(resolve(tmp_path, {name: content})) == [(inner, b"x", [])]


@pytest.mark.parametrize(("name", "member"), [("a.zip", "3D/3dmodel.model"), ("a.FCStd", "Shape.brp")])
def test_a_3mf_or_a_native_file_is_not_an_archive(tmp_path, name, member):
    content = zipped({member: "x"})
    assert contents(resolve(tmp_path, {name: content})) == [(name, content, [])]


ONE = zipped({"a.stl": "x" * 900})
REFUSALS = {
    "cut off": (ONE[:-30], Code.MODEL_FORMAT, "cut off"),
    "cut-off gzip": (gzip.compress(bytes(range(256)))[:-20], Code.MODEL_FORMAT, "cut off"),
    "encrypted": (with_directory_field(ONE, 8, b"\1"), Code.MODEL_FORMAT, "encrypted"),
    "understated": (with_directory_field(ONE, 24, struct.pack("<I", 10)), Code.MODEL_FORMAT, "damaged"),
    "bzip2": (zipped({"a.stl": "x"}, zipfile.ZIP_BZIP2), Code.MODEL_FORMAT, "Deflate"),
    "cycle": (zipped({"a.stp": step("b.stp"), "b.stp": step("a.stp")}), Code.MODEL_FORMAT, "cycle"),
    "no model": (zipped({"a.sldprt": ""}), Code.MODEL_EMPTY, 'only "a.sldprt"'),
    "large file": (zipped({"a.stl": "x" * 5001}), Code.MODEL_LIMIT, "a file of more"),
    "large gzip": (gzip.compress(bytes(5001)), Code.MODEL_LIMIT, "a file of more"),
    "understated gzip": (gzip.compress(bytes(5001)) + gzip.compress(b""), Code.MODEL_LIMIT, "a file of more"),
    "large sum": (zipped({f"{name}.stl": "x" * 4000 for name in "abc"}), Code.MODEL_LIMIT, "unpacks to"),
    "many": (zipped({f"{index}.stl": "x" for index in range(21)}), Code.MODEL_LIMIT, "21 models"),
    "deep": (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x")))), Code.MODEL_LIMIT, "nested"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_bad_archives_are_refused_by_name_before_their_bytes_are_spent(tmp_path, monkeypatch, case):
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    content, code, cause = REFUSALS[case]
    with pytest.raises(MeshCueError, match=rf"^a\.zip: .*{cause}") as caught:
        resolve(tmp_path, {"a.zip": content})
    assert caught.value.code is code
    assert sum(path.stat().st_size for path in tmp_path.glob("scratch/*")) < 300


@pytest.mark.parametrize(
    "original", [zipped({"a.obj": "mtllib é.mtl", "é.mtl": ""}), tarred("a.stl", b"x")], ids=["zip", "tar"]
)
def test_mutated_archives_give_sources_or_a_named_error(tmp_path, original):
    dice = random.Random(1)
    for _ in range(300):
        content = bytearray(original)
        content[dice.randrange(len(content))] = dice.randrange(256)
        with suppress(MeshCueError):
            assert resolve(tmp_path, {"a": bytes(content)})
