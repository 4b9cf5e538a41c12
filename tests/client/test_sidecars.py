import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from meshcue.client.sidecars import find_sidecars
from meshcue.contract import limits
from models3d.geometry.source import Source
from tests.geometry.formats.plain_files import SAVED_AS, write


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return tmp_path


def gltf(*images, buffer="data:,"):
    return json.dumps({"buffers": [{"uri": buffer}], "images": [{"uri": uri} for uri in images]})


def find(home, files, workspace="work"):
    return find_sidecars(next(iter(write(home, files).values())), home / workspace)


@pytest.mark.parametrize("saved_as", ["lf", "cr", "utf-8 mark", "utf-16 le"])
def test_an_obj_brings_its_libraries_and_their_textures(home, saved_as):
    model = SAVED_AS[saved_as]("mtllib lib\\a.mtl b.mtl # two\n# mtllib c.mtl\nv 0 0 0\n")
    files = {"work/m/a.obj": model, "work/m/lib/a.mtl": "map_Kd -bm 1 ../../old oak.png", "work/old oak.png": ""}
    sidecars = find(home, files | {"work/m/b.mtl": "map_Kd gone.png", "work/m/c.mtl": ""})
    assert (sorted(sidecars.found), sidecars.withheld) == (["../old oak.png", "b.mtl", "lib/a.mtl"], [])
    assert sidecars.found["../old oak.png"] == home / "work/old oak.png"


@pytest.mark.parametrize(
    ("name", "content", "sidecar"),
    [
        ("a.gltf", gltf(buffer="b%20%E2%9D%A4.bin"), "b ❤.bin"),
        ("a.gltf", gltf("100%25.png"), "100%25.png"),
        ("a.glb", b"glTF" + struct.pack("<3I", 2, 0, len(gltf("t.png"))) + b"JSON" + gltf("t.png").encode(), "t.png"),
        ("a.ply", "ply\r\ncomment TextureFile my skin.jpg\r\nend_header\r\n", "my skin.jpg"),
        ("a.stp", "ISO-10303-21;#1=DOCUMENT_FILE('it''s \\X2\\8155\\X0\\\n.STEP','');", "it's 腕.STEP"),
    ],
)
def test_each_format_names_files_in_its_own_way(home, name, content, sidecar):
    assert list(find(home, {f"work/{name}": content, f"work/{sidecar}": ""}).found) == [sidecar]


def test_step_references_are_followed_through_folders_and_cycles(home):
    step = "ISO-10303-21;#1=DOCUMENT_FILE('{}','');".format
    files = {"work/a.stp": step("s/b.stp"), "work/s/b.stp": step("c.stp"), "work/s/c.stp": step("b.stp")}
    assert list(find(home, files).found) == ["s/b.stp", "s/c.stp"]


@pytest.mark.parametrize(
    ("written", "actual"),
    [
        ("MAPS\\Wood.PNG", "m/maps/wood.png"),
        ("caf\u00e9.png", "m/cafe\u0301.png"),
        ("C:\\Users\\me\\wood.png", "m/wood.png"),
        ("file:///elsewhere/maps/wood.png", "m/maps/wood.png"),
        ("wood.png", "m/Textures/wood.png"),
        ("{home}/work/art/wood.png", "art/wood.png"),
    ],
)
def test_the_server_finds_what_the_client_found_for_another_machines_path(home, written, actual):
    written = written.format(home=home)
    found = find(home, {"work/m/a.gltf": gltf(written), f"work/{actual}": ""}).found
    assert Source("a.gltf", Path(), found).sidecar(written) == home / "work" / actual


def test_geometry_is_never_guessed_at(home):
    assert find(home, {"work/a.gltf": gltf(buffer="fine/mesh.bin"), "work/mesh.bin": ""}).found == {}


@pytest.mark.parametrize(
    ("written", "private", "workspace", "reason"),
    [
        ("../../photo.png", "photo.png", "work", "outside"),
        ("%2e%2e/%2e%2e/photo.png", "photo.png", "work", "outside"),
        ("{home}/photos/a.png", "photos/a.png", "work", "outside"),
        ("../../photo.png", "photo.png", ".", "outside"),
        ("../../photo.png", "photo.png", "..", "outside"),
        ("../../photo.png", "photo.png", "/", "outside"),
        ("../../workshop/a.png", "workshop/a.png", "work", "outside"),
        ("../secrets.yaml", "work/secrets.yaml", "work", "should end in"),
        ("keys.bin", "work/m/keys.bin", "work", "should end in"),
        (".a.png", "work/m/.a.png", "work", "hidden"),
        ("../.cache/a.png", "work/.cache/a.png", "work", "hidden"),
    ],
)
def test_private_files_are_withheld_with_a_reason(home, written, private, workspace, reason):
    sidecars = find(home, {"work/m/a.gltf": gltf(written.format(home=home)), private: ""}, workspace)
    assert sidecars.found == {}
    assert [reason in line for line in sidecars.withheld] == [True]


@pytest.mark.parametrize(
    ("link", "target", "reason"),
    [
        ("t/a.png", "out/a.png", "leads out"),
        ("t", "out", "leads out"),
        ("t/a.png", "work/.b.png", "hidden"),
        ("t/a.png", "work/key.pem", "should end in"),
        ("t/a.png", "work/b.png", None),
    ],
)
def test_a_link_is_judged_by_where_it_leads(home, link, target, reason):
    write(home, dict.fromkeys(["out/a.png", "work/.b.png", "work/key.pem", "work/b.png"], ""))
    (home / "work" / link).parent.mkdir(exist_ok=True)
    (home / "work" / link).symlink_to(home / target)
    sidecars = find(home, {"work/a.gltf": gltf("t/a.png")})
    assert sidecars.found == ({} if reason else {"t/a.png": home / target})
    assert [reason in line for line in sidecars.withheld] == [True] * bool(reason)


def test_a_model_in_the_home_folder_gets_only_the_files_beside_it(home):
    files = {"a.gltf": gltf("a.png", "Pictures/b.png"), "a.png": "", "Pictures/b.png": ""}
    assert list(find(home, files, ".").found) == ["a.png"]


def test_a_model_in_a_hidden_folder_still_gets_its_own_files(home):
    assert list(find(home, {"work/.out/a.gltf": gltf("a.png"), "work/.out/a.png": ""}).found) == ["a.png"]


def test_a_pipe_is_never_opened(home):
    os.mkfifo(write(home, {"work/a.obj": ""})["work/a.obj"].with_suffix(".mtl"))
    assert "not an ordinary file" in find(home, {"work/a.obj": "mtllib a.mtl"}).withheld[0]


def test_no_more_than_the_limit_are_sent(home, monkeypatch):
    monkeypatch.setattr(limits, "SIDECARS", 2)
    names = [f"{index}.png" for index in range(5)]
    sidecars = find(home, {"work/a.gltf": gltf(*names)} | {f"work/{name}": "" for name in names})
    assert (list(sidecars.found), len(sidecars.withheld)) == (names[:2], 1)


@pytest.mark.parametrize(
    "content",
    [
        "",
        '{"uri"',
        '{"images": [1, {"uri": 2}]}',
        gltf("\0.png", "a" * 5000 + ".png", "\ud800.png", "/", "a:.png/" * 2000),
        b'glTF\0\0\0\0\0\0\0\0\7\0\0\0JSON["uri"]',
    ],
    ids=range(5),
)
def test_a_broken_model_names_nothing(home, content):
    assert find(home, {"work/a.gltf": content}).found == {}


def test_importing_it_loads_no_heavy_library():
    code = "import sys, meshcue.client.sidecars; print({'numpy', 'pydantic', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
